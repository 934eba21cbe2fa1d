// A choice of one word among a few, such as a level.

import { h } from "./dom.js";

/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {string} name @param {readonly string[]} words @param {string} chosen @param {(word: string) => void} onPick */
export const wordPicker = (name, words, chosen, onPick) =>
  h(
    "div",
    { class: "segments", role: "radiogroup", "aria-label": capitalised(name) },
    words.map((word) =>
      h("label", null, h("input", { type: "radio", name, checked: word === chosen, onchange: () => onPick(word) }), capitalised(word)),
    ),
  );
