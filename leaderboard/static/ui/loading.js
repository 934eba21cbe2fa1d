// Shows that the page is loading, and asks again for a script or a style sheet that did not arrive.
// The build puts it in each page's HTML, so it needs no request and no style sheet.

(function () {
  const FIRST_WAIT_MS = 500;
  const LONGEST_WAIT_MS = 4000;

  // The first screen takes its place.
  const status = document.createElement("p");
  status.setAttribute("role", "status");
  status.style.cssText = `position: fixed; inset: 0; display: grid; place-items: center; margin: 0; padding: 24px;
    text-align: center; font: 1rem system-ui, sans-serif; background: var(--page); color: var(--text)`;
  status.textContent = "Loading…";
  document.querySelector("main")?.append(status);
  let failures = 0;

  /** @param {Element} failed */
  async function loadAgain(failed) {
    const attribute = failed.localName === "link" ? "href" : "src";
    const [address] = String(failed.getAttribute(attribute)).split("#");
    status.textContent = "The page did not load. Trying again…";
    await new Promise((wake) => setTimeout(wake, Math.min(FIRST_WAIT_MS * ++failures, LONGEST_WAIT_MS)));
    if (await isReplaced(address)) return location.reload();
    const again = document.createElement(failed.localName);
    for (const { name, value } of failed.attributes) again.setAttribute(name, value);
    // A browser remembers that a module failed, by its address.
    again.setAttribute(attribute, `${address}#${failures}`);
    failed.replaceWith(again);
  }

  /** Whether an upgrade of the site has given this page other files. @param {string} address */
  async function isReplaced(address) {
    const page = await fetch(location.href, { cache: "no-cache" })
      .then((answer) => answer.text())
      .catch(() => "");
    return page.includes("data-needed") && !page.includes(address);
  }

  /** @param {Event} event */
  function onError({ target }) {
    if (target === window) status.textContent = "This page could not start. Please reload it.";
    else if (target instanceof Element && target.hasAttribute("data-needed")) loadAgain(target);
  }

  addEventListener("error", onError, true);
})();
