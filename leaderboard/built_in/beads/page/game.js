// Beads, as the lobby and the ready check know it.

import { h } from "../../../static/ui/dom.js";
import { bead } from "./board.js";

/** @type {import("../../../static/sdk/live/types.js").LiveGame} */
export const GAME = {
  slug: "beads",
  title: "Beads",
  page: "/beads",
  terms: "A match lasts ten minutes at most, and counts on the ladder. Three minutes without a move is a forfeit.",
  emblem: (waiting) => h("div", { class: waiting ? "duel bouncing" : "duel" }, bead("A"), bead("S")),
};
