// The options that the player last chose for a game, kept in this browser.

import { Stored } from "../ui/storage.js";

/** @typedef {import("./index.js").Options} Options */
/** @typedef {Pick<import("./index.js").Manifest, "name" | "options">} Manifest */

/** There is one for each game, since it may be all that holds the choice while storage is off. @type {Map<string, Stored>} */
const choices = new Map();

/** @param {string} name */
function choiceOf(name) {
  const stored = choices.get(name) ?? new Stored(`options-${name}`, 1, {});
  choices.set(name, stored);
  return stored;
}

/** A word that the game no longer has gives way to the default. @param {Manifest} manifest @returns {Options} */
export function chosenOptions({ name, options }) {
  const chosen = choiceOf(name).get() ?? {};
  return Object.fromEntries(
    Object.entries(options).map(([option, words]) => [option, words.includes(chosen[option]) ? chosen[option] : words[0]]),
  );
}

/** @param {Manifest} manifest @param {Options} options */
export const chooseOptions = ({ name }, options) => choiceOf(name).set(options);
