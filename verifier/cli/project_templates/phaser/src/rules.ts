// A small game to change into yours. Move a basket between three lanes, and catch stars until you have missed three.
//
// The page and the verifier both run this file, with all that it imports, from npm too. It may not touch the page,
// so whatever decides the score is here, and Phaser only draws it.

import type { Move } from "replay-verifier-sdk";

export const LANES = 3;
/** How far a star falls. */
export const DEPTH = 1000;
const GAP = 260;

export interface State {
  lane: number;
  stars: { lane: number; depth: number }[];
  caught: number;
  lives: number;
}

export function start(): State {
  return { lane: 1, stars: [], caught: 0, lives: 3 };
}

/** A move is its tick, and then any whole numbers that a player cares to send. An illegal one gives its rule's name. */
export function play(state: State, [, lane]: Move): string | void {
  if (!(lane >= 0 && lane < LANES)) return "no_such_lane";
  state.lane = lane;
}

/** Runs `ticks_per_s` times a second, as game.json says. Math.random follows the round's seed. */
export function tick(state: State) {
  const { stars } = state;
  for (const star of stars) star.depth += 8 + Math.floor(state.caught / 4);
  if ((stars.at(-1)?.depth ?? GAP) >= GAP) stars.push({ lane: Math.floor(Math.random() * LANES), depth: 0 });
  if (stars[0].depth < DEPTH) return;
  if (stars.shift()!.lane === state.lane) state.caught += 1;
  else state.lives -= 1;
}

export const score = (state: State) => state.caught;

export const over = (state: State) => state.lives === 0;
