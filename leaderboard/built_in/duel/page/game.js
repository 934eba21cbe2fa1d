// A duel, as the lobby and the ready check know it.

import { h } from "../../../static/ui/dom.js";

/** @param {string} owner */
const tile = (owner) => h("span", { class: "tile", "data-owner": owner });

/** @type {import("../../../static/sdk/live/types.js").LiveGame} */
export const GAME = {
  slug: "noku-duel",
  title: "Duels",
  page: "/duels",
  terms: "A duel lasts 45 seconds, and counts on the ladder. It goes on if you leave.",
  emblem: (waiting) => h("div", { class: waiting ? "rivals turning" : "rivals" }, tile("blue"), tile("coral")),
  realTime: true,
};
