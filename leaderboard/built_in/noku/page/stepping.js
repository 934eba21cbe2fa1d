// Moves a round on to a given step, for a resumed round and for a replay.

import { NokuRound } from "../../../rules/index.js";

/** Plays a log's flips until `step` is the next, and gives the flips of both sides. */
export function playUntil(round, moves, step) {
  const tileAt = new Map(moves);
  const flips = [];
  while (round.step < step && !round.over) flips.push(...round.advance(tileAt.get(round.step)));
  return flips;
}

export function roundAt({ level, seed, moves }, step) {
  const round = new NokuRound({ level, seed });
  playUntil(round, moves, step);
  return round;
}
