// Gives the keyboard's focus back after a sheet, though the page may have disabled or redrawn what had it.

/** A button loses the focus as it is disabled, which is often just before it opens a sheet. */
let lastFocused = document.activeElement;
addEventListener("focusin", (event) => (lastFocused = /** @type {Element} */ (event.composedPath()[0])));

/** Notes where the focus is, and gives a function that puts it back there, or on the nearest thing around. */
export function rememberFocus() {
  /** @type {HTMLElement[]} */
  const outwards = [];
  for (let each = lastFocused; each instanceof HTMLElement && each !== document.body; each = each.parentElement)
    outwards.push(each);
  return () => holdFocus(outwards);
}

/**
 * Follows the page's changes until the player or the page puts the focus somewhere else.
 * @param {HTMLElement[]} outwards
 */
function holdFocus(outwards) {
  const observer = new MutationObserver(place);
  const stop = () => observer.disconnect();

  function place() {
    const active = document.activeElement;
    if (active !== document.body && !outwards.some((each) => each === active)) return stop();
    const target = outwards.find((each) => each.getClientRects().length && !each.matches(":disabled"));
    if (!target || target === active) return;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] });
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, stop, { once: true, capture: true });
  place();
}
