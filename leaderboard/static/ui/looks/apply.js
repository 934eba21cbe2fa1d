// Gives the page the player's arena and skin, and keeps it so. It is served as the end of `/looks.js`.
// It is no module, since only a plain script runs before the first paint.

(function () {
  /** @typedef {import("./types.js").Choice} Choice */

  const KEY = "looks-profile";
  const FOR_MORE_CONTRAST = { arena: "high-contrast", skin: "bold" };
  const moreContrast = matchMedia("(prefers-contrast: more)");
  const root = document.documentElement;
  let choice = stored();

  /** @returns {Choice} */
  function stored() {
    try {
      const { version, value } = JSON.parse(localStorage.getItem(KEY) ?? "");
      return (version === 1 && value) || {};
    } catch {
      return {};
    }
  }

  /** @param {Choice} next */
  function apply(next) {
    choice = next;
    for (const kind of /** @type {const} */ (["arena", "skin"])) {
      const looks = window.offeredLooks?.[kind] ?? [];
      const look =
        looks.find(({ id }) => id === choice[kind]) ??
        looks.find(({ id }) => moreContrast.matches && id === FOR_MORE_CONTRAST[kind]) ??
        looks[0];
      for (const [property, value] of Object.entries(look.style)) root.style.setProperty(property, value);
      root.dataset[kind] = look.id;
    }
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", root.style.getPropertyValue("--page"));
    dispatchEvent(new Event("lookchange"));
  }

  addEventListener("lookchoice", ({ detail }) => apply(detail));
  addEventListener("storage", ({ key }) => (key === null || key === KEY) && apply(stored()));
  // A page that Back brings out of the browser's cache has heard nothing meanwhile.
  addEventListener("pageshow", ({ persisted }) => persisted && apply(stored()));
  moreContrast.addEventListener("change", () => apply(choice));
  apply(choice);
})();
