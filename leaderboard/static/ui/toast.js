// A short message at the foot of the screen, which screen readers also speak.

import { h, show } from "./dom.js";
import { addOverlay } from "./overlays.js";

const SHOWN_MS = 5000;

const region = h("div", { class: "toasts", role: "status" });
addOverlay(region);

export function toast(text) {
  const message = h("p", { class: "toast" }, text);
  show(region, message);
  setTimeout(() => message.remove(), SHOWN_MS);
}
