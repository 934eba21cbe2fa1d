// A small game to change into yours. Pop a group of equal tiles: it scores its size squared, and new tiles fall in.
//
// The page and the verifier both run this file, with all that it imports, from npm too. It may not touch the page.

import type { Move } from "replay-verifier-sdk";

export const WIDTH = 6;
const KINDS = 4;
const MOVES = 10;

export interface State {
  tiles: number[];
  points: number;
  movesLeft: number;
}

/** Math.random follows the round's seed, so every replay gets the same tiles. */
const newTile = () => Math.floor(Math.random() * KINDS);

export function start(): State {
  return { tiles: Array.from({ length: WIDTH * WIDTH }, newTile), points: 0, movesLeft: MOVES };
}

/** A move is its time, and then any whole numbers that a player cares to send. An illegal one gives its rule's name. */
export function play(state: State, [, cell]: Move): string | void {
  if (!(cell in state.tiles)) return "no_such_tile";
  const group = [...groupAt(state.tiles, cell)].sort((one, other) => one - other);
  for (const popped of group) {
    for (let place = popped; place >= 0; place -= WIDTH) state.tiles[place] = state.tiles[place - WIDTH] ?? newTile();
  }
  state.points += group.length * group.length;
  state.movesLeft -= 1;
}

export const score = (state: State) => state.points;

export const over = (state: State) => state.movesLeft === 0;

function groupAt(tiles: number[], first: number) {
  const group = new Set([first]);
  for (const cell of group) {
    const neighbours = [cell - WIDTH, cell + WIDTH];
    if (cell % WIDTH > 0) neighbours.push(cell - 1);
    if (cell % WIDTH < WIDTH - 1) neighbours.push(cell + 1);
    for (const other of neighbours) if (tiles[other] === tiles[first]) group.add(other);
  }
  return group;
}
