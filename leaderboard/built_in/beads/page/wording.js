// Endings in words.

import { NAME, RIVAL, winnerOf } from "./sides.js";

export const ENDING_NAMES = {
  wipe_out: "Wipe-out",
  blocked: "Blocked",
  forfeit: "Forfeit",
  points: "On points",
  beads: "On beads",
  last_capture: "Last capture",
  no_capture: "No capture",
};

/** What decided a match. `game` is its BeadsMatch. */
export function decidedBy(outcome, game) {
  const side = winnerOf(outcome);
  const [winner, loser] = [NAME[side], NAME[RIVAL[side]]];
  const lead = (field) => `${game.tally(side)[field]} to ${game.tally(RIVAL[side])[field]}`;
  return {
    wipe_out: `${winner} captured every bead.`,
    blocked: `${loser} had no legal move left.`,
    forfeit: `${loser} took three minutes over one move, and forfeits.`,
    points: `Time ran out, and ${winner} had more points on the board: ${lead("surviving")}.`,
    beads: `Time ran out with points level, and ${winner} had more beads: ${lead("beads")}.`,
    last_capture: `Time ran out with points and beads level, and ${winner} captured last.`,
    no_capture: "Time ran out and nobody had captured, so Slate wins.",
  }[outcome.ending];
}
