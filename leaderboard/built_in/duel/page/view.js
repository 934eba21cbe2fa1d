// A duel as one seat sees it: that seat is blue and starts at the bottom. It has the shape that Noku's arena draws.

import { Duel } from "../../../rules/duel/duel.js";
import { NOKU } from "../../../rules/index.js";

const LAST_TILE = 24;
/** @type {Record<string, string>} */
const SWAPPED = { B: "C", C: "B", ".": "." };

/**
 * The second seat sees the board turned half way round. This leads from either numbering to the other.
 * @param {number} tile
 * @param {number} seat
 */
export const turned = (tile, seat) => (seat ? LAST_TILE - tile : tile);

/**
 * @param {number} seed
 * @param {number[][]} moves
 */
export function duelAfter(seed, moves) {
  const duel = new Duel(seed);
  for (const move of moves) duel.play(move);
  return duel;
}

/**
 * @param {Duel} duel
 * @param {number} seat
 * @param {number} step
 */
export function viewOf(duel, seat, step) {
  const [score, opponentScore] = seat ? duel.scores.reverse() : duel.scores;
  const flipStep = step < 0 ? step : Math.max(step, duel.firstFreeStep(seat));
  return {
    step: Math.max(step, 0),
    over: step >= NOKU.steps,
    board: seat ? [...duel.board].reverse().map((owner) => SWAPPED[owner]).join("") : duel.board,
    score,
    opponentScore,
    readyAt: duel.readyAt[seat],
    guardedUntil: (/** @type {number} */ tile) => duel.guardedUntil(turned(tile, seat)),
    // A flip that the host puts off by a step may be legal only for that. A page does not count on it.
    refusal: (/** @type {number} */ tile) =>
      step >= 0 && step < duel.readyAt[seat] ? { rule: "cooldown" } : duel.refusal([flipStep, seat, turned(tile, seat)]),
  };
}

/**
 * @param {import("../../../rules/duel/duel.js").Flip} flip
 * @param {number} seat
 */
export const flipSeenBy = ({ side, tile, pincered }, seat) => ({
  side: side === seat ? "player" : "opponent",
  tile: turned(tile, seat),
  pincered: pincered.map((taken) => turned(taken, seat)),
});
