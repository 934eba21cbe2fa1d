// A choice of one word, such as a level.

import { h } from "./dom.js";

/** More than these would push all else off a phone's screen. */
export const MOST_WORDS_IN_VIEW = 8;

/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {string} name @param {readonly string[]} words @param {string} chosen @param {(word: string) => void} onPick */
export function wordPicker(name, words, chosen, onPick) {
  if (words.length > MOST_WORDS_IN_VIEW) {
    const choices = words.map((word) => h("option", { value: word, selected: word === chosen }, capitalised(word)));
    const list = h("select", { name, onchange: () => onPick(list.value) }, choices);
    return h("label", { class: "field" }, capitalised(name), list);
  }
  return h(
    "div",
    { class: "segments", role: "radiogroup", "aria-label": capitalised(name) },
    words.map((word) =>
      h("label", null, h("input", { type: "radio", name, checked: word === chosen, onchange: () => onPick(word) }), capitalised(word)),
    ),
  );
}
