// Where sheets and toasts go: the body, unless the page lacks the site's styles and the SDK has a better place.

/** @type {Element} */
let layer = document.body;
/** @type {Element[]} */
let overlays = [];

/** @param {Element} overlay */
export function addOverlay(overlay) {
  overlays = [...overlays.filter(({ isConnected }) => isConnected), overlay];
  layer.append(overlay);
}

/** @param {Element} to */
export function moveOverlays(to) {
  layer = to;
  // A dialog that is moved is no longer modal.
  layer.append(...overlays.filter((overlay) => overlay.isConnected && !overlay.matches("dialog")));
}
