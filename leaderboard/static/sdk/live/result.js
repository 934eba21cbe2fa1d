// The end of a match: who won and why, what can be done next, and the game's own details.

import { h, show } from "../../ui/dom.js";
import { soundSwitch } from "../../ui/sound.js";
import { cheer, shareButton } from "../moment.js";
import { sharedAddress } from "./parts.js";

/** @typedef {import("./match.js").Match} Match */

/** What can be done next stands above the details, so that a small phone shows it.
 * @param {Match} match @param {import("./types.js").Describe} [describe] */
export function resultPanel(match, describe) {
  match.showsResult = true;
  const [top, bottom] = [h("div"), h("div", { class: "stack" })];
  match.onChange(() => {
    if (!match.outcome) return;
    const { headline, details } = describe?.(match) ?? {};
    show(top, headline ?? plainHeadline(match));
    show(bottom, details);
  });
  const panel = h("section", { class: "stack ending", "aria-label": "Result", tabindex: -1 }, top, match.afterwards(), bottom, soundSwitch());
  const { seat, winner } = match;
  if (match.wasSeenPlaying) cheer(panel, seat === null || winner === null ? "end" : winner === seat ? "win" : "loss");
  return panel;
}

/** @param {Match} match @param {() => string} [replay] Its replay's fragment, once it has one. */
export function shareMatch(match, replay = () => "") {
  function told() {
    const { seat, winner, names } = match;
    const [one, other] = [seat ?? winner ?? 0, 1 - (seat ?? winner ?? 0)];
    return `${seat === null ? names[one] : "I"} ${winner === null ? "drew with" : winner === one ? "beat" : "lost to"} ${names[other]}`;
  }
  return shareButton(() => [`${told()} at ${match.game.manifest.title}.`, sharedAddress(match.game) + replay()], "slim");
}

/** @param {Pick<Match, "winner" | "seat" | "names" | "outcome">} ended */
export function plainHeadline({ winner, seat, names, outcome }) {
  const loser = winner === null ? "Both" : 1 - winner === seat ? "You" : names[1 - winner];
  const why = { resigned: `${loser} resigned.`, timeout: `${loser} ran out of time.`, clock: "The match's time ran out." }[outcome?.ending ?? ""];
  const own = winner === seat ? "You win!" : "You lose";
  const who = winner === null ? "A draw" : seat === null ? `${names[winner]} wins` : own;
  return h("header", { class: "headline" }, h("h1", null, who), why && h("p", { class: "muted" }, why));
}
