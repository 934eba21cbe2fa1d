// The keeper: a frame in a game's page on a portal, which holds the guest key and the pass. See ui/keeper.js.
//
// Any page may frame it. Each place gets a key of its own, which is never the one that the site's own pages have.

import { h, show } from "../../ui/dom.js";
import { keepUnder, storedKeys } from "../../ui/storage.js";

/** @type {Promise<typeof import("./requests.js")> | null} */
let requests = null;

/**
 * A portal that gives each author an address of their own keeps their games apart, where the browser tells it.
 * @param {string} origin of the game's page
 */
function moveTo(origin) {
  const [unknown, told] = [`${origin} in ?`, `${origin} in ${[...(location.ancestorOrigins ?? "?")].at(-1)}`];
  const hasKey = (/** @type {string} */ place) => (keepUnder(place), storedKeys().includes("guest-key"));
  // A key from before the browser told stays in use.
  keepUnder([told, unknown].find(hasKey) ?? told);
}

addEventListener("message", async ({ source, origin, data, ports: [port] }) => {
  if (source !== parent || parent === window || origin === "null" || !port) return;
  if (!requests) moveTo(origin);
  // Its modules read the storage as they load.
  requests ??= import("./requests.js");
  (await requests).answer(data, port);
});

show(document.querySelector("main"), parent === window && h("p", { class: "empty" }, "Games on other sites use this page. It has nothing to show."));
parent.postMessage("ready", "*");
