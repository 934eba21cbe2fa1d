// Puts the SDK's elements in shadow roots, where they have the site's styles and none of the page's.

import { h } from "../ui/dom.js";
import { moveOverlays } from "../ui/overlays.js";
import { loadSite, lookRules } from "../ui/site.js";
import { followInPlace } from "./portal/in-place.js";
import { withRetries } from "./retries.js";

const STYLES = new URL("sdk.css", import.meta.url);

/** Loaded once, so that an element made while the connection is down has them too. @type {CSSStyleSheet | null} */
let styles = null;
/** @type {Promise<void> | null} */
let preparing = null;

/** Loads the styles and the site's settings, and moves sheets and toasts to where they have them. */
export function prepareShadows() {
  preparing ??= prepare().catch((error) => {
    preparing = null;
    throw error;
  });
  return preparing;
}

/** @param {Node} content @returns {HTMLElement} */
export function inShadow(content) {
  const host = h("div");
  const root = host.attachShadow({ mode: "open" });
  const inside = h("div", { class: "sdk" }, content);
  if (styles) root.adoptedStyleSheets = [styles];
  else root.append(h("link", { rel: "stylesheet", href: STYLES }), h("style", null, lookRules()));
  root.append(inside);
  // A game's own keys must not take a press away from a button, a slider or a field.
  inside.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const isTyping = /** @type {Element} */ (event.target).closest("dialog, input, textarea");
    if (isTyping || event.key === "Enter" || event.key === " ") event.stopPropagation();
  });
  inside.addEventListener("click", followInPlace);
  return host;
}

async function prepare() {
  // Safari has these from 16.4. Before that, each root links the file.
  const [text] = await Promise.all([document.adoptedStyleSheets && withRetries(readStyles), withRetries(loadSite)]);
  if (text) styles = await new CSSStyleSheet().replace(text + lookRules());
  const layer = h("div");
  const host = inShadow(layer);
  // It must be no cell of the page's own grid.
  host.style.position = "absolute";
  document.body.append(host);
  moveOverlays(layer);
}

async function readStyles() {
  const response = await fetch(STYLES);
  if (!response.ok) throw new Error(`${STYLES} could not be loaded: ${response.status}.`);
  return response.text();
}
