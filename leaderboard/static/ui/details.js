// What few players want to read, such as an address, folded away.

import { h } from "./dom.js";

/** @param {...unknown} content @returns {HTMLElement} */
export const details = (...content) => h("details", { class: "folded" }, h("summary", null, "Details"), content);
