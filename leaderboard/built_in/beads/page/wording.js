// Moves and endings in words.

import { NAME, RIVAL, winnerOf } from "./sides.js";

export const ENDING_NAMES = {
  wipe_out: "Wipe-out",
  blocked: "Blocked",
  forfeit: "Forfeit",
  resigned: "Resigned",
  points: "On points",
  beads: "On beads",
  last_capture: "Last capture",
  no_capture: "No capture",
};

/** "c2–c3" for a slide, and "c4×c2" for jumps. Amber's left corner is a1. */
export function nameMove(path) {
  const places = path.map((point) => [point % 5, Math.floor(point / 5)]);
  const jumps = places[0].some((at, axis) => Math.abs(at - places[1][axis]) === 2);
  return places.map(([x, y]) => "abcde"[x] + (5 - y)).join(jumps ? "×" : "–");
}

/** What decided a match. `game` is its BeadsMatch. */
export function decidedBy(outcome, game) {
  const side = winnerOf(outcome);
  const [winner, loser] = [NAME[side], NAME[RIVAL[side]]];
  const lead = (field) => `${game.tally(side)[field]} to ${game.tally(RIVAL[side])[field]}`;
  return {
    wipe_out: `${winner} captured every bead.`,
    blocked: `${loser} had no legal move left.`,
    forfeit: `${loser} took three minutes over one move, and forfeits.`,
    resigned: `${loser} resigned.`,
    points: `Time ran out, and ${winner} had more points on the board: ${lead("surviving")}.`,
    beads: `Time ran out with points level, and ${winner} had more beads: ${lead("beads")}.`,
    last_capture: `Time ran out with points and beads level, and ${winner} captured last.`,
    no_capture: "Time ran out and nobody had captured, so Slate wins.",
  }[outcome.ending];
}
