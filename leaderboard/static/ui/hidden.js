// What a player is told once a moderator has hidden their wallet or their card.

import { h } from "./dom.js";

/** @type {Record<string, string>} */
export const HIDDEN = {
  wallet: "A moderator has hidden this account. You can play, but your scores, matches and card are shown nowhere.",
  card: "A moderator has hidden your card. No card of yours is shown until they restore it. Your scores still count.",
  held: "Your card waits for a moderator, because of a word in it. Until then it is not shown. You can also change it.",
};

/** @param {{hidden?: string}} me */
export const hiddenNotice = ({ hidden }) => hidden && h("p", { class: "notice", role: "status" }, HIDDEN[hidden]);
