// How each side's final score adds up, and what decided the match.

import { BEADS } from "../../../rules/index.js";
import { h, resultTable, withSign } from "../../../static/sdk/live/index.js";
import { COLOUR, NAME, SIDES, winnerOf } from "./sides.js";
import { ENDING_NAMES, decidedBy } from "./wording.js";

/** `you` is the reader's side, if they played. */
export function headline(outcome, game, you = null) {
  const winner = winnerOf(outcome);
  const [ending, named] = [ENDING_NAMES[outcome.ending], `${NAME[winner]} wins`];
  const personal = you && (you === winner ? "You win!" : "You lose");
  return h(
    "header",
    { class: `headline ${COLOUR[winner]}` },
    h("p", { class: "eyebrow" }, personal ? `${named} · ${ending}` : ending),
    h("h1", null, personal ?? named),
    h("p", { class: "muted" }, decidedBy(outcome, game)),
  );
}

export function sums(ended, game) {
  const { outcome } = ended;
  const tally = (seat) => game.tally(SIDES[seat], outcome.duration_ms);
  const ifWinner = (points) => (seat) => (SIDES[seat] === winnerOf(outcome) ? withSign(points(seat)) : "–");
  const columns = SIDES.map((side, seat) => ({ seat, name: NAME[side] }));
  if (outcome.ending === "resigned") return resultTable(ended, columns, {}, "Result");
  const rows = {
    Captured: (seat) => withSign(tally(seat).captured),
    "Slow play": (seat) => withSign(-tally(seat).slowPlay),
    "Winner's beads": ifWinner((seat) => tally(seat).surviving),
    "Win bonus": ifWinner(() => BEADS.winBonus),
  };
  return resultTable(ended, columns, rows, "Score");
}
