// Says on a game's boards what its scores rest on, where the verifier believes the player's browser.

import { h } from "../ui/dom.js";

/** @type {Record<string, string>} */
const BELIEVED = { layout: "where things are on the page", pixels: "the game's pixels" };

/** @param {{trust?: readonly string[]} | undefined} game */
export function trustNote(game) {
  if (!game?.trust?.length) return null;
  const believed = game.trust.map((name) => BELIEVED[name]).join(" and ");
  return h("p", { class: "muted small" }, `These scores are replayed, but rest on the word of each player's browser about ${believed}.`);
}
