// A part of a screen that waits for a JSON route.

import { getJson } from "./api.js";
import { h, show } from "./dom.js";

const notice = (error) => h("p", { class: "notice bad", role: "alert" }, error.message);

/** Gives an element at once, and fills it with `draw(answer)` or `failed(error)`. */
export function loaded(path, draw, { failed = notice } = {}) {
  const element = h("div", { class: "stack" }, h("p", { class: "empty" }, "Loading…"));
  getJson(path)
    .then(draw, failed)
    .then((content) => show(element, content));
  return element;
}
