// A service worker that brings a match's tab to the front when its notification is tapped. It handles no request.

/** The types of a page's scripts know of no service worker. */
const worker = /** @type {any} */ (self);

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(showTab(event.notification.data));
});

/** @param {string} url */
async function showTab(url) {
  /** @type {{url: string, focus(): Promise<unknown>}[]} */
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  // A browser may give the address at which a tab was loaded, whatever its fragment is by now.
  const tab = tabs.find((each) => each.url === url) ?? tabs.find((each) => each.url.split("#")[0] === url.split("#")[0]);
  await (tab ? tab.focus() : worker.clients.openWindow(url));
}
