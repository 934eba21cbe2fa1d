// The points and lines of Beads. A board is an array of 25 characters.

import { DIAGONAL, PLACES, STRAIGHT, rays } from "../grid.js";

export const EMPTY = ".";
export const START = "SSSSSsssssSS.AAaaaaaAAAAA";
export const RIVAL = { player: "opponent", opponent: "player" };

const BEAD = {
  A: { side: "player", worth: 2 },
  a: { side: "player", worth: 1 },
  S: { side: "opponent", worth: 2 },
  s: { side: "opponent", worth: 1 },
};

// Five to a row, a point's number is even exactly where its row plus its column is.
export const RAYS = PLACES.map((point) => rays(point, point % 2 ? STRAIGHT : [...STRAIGHT, ...DIAGONAL]));

export const LINES = PLACES.flatMap((point) =>
  RAYS[point].filter(({ next }) => next > point).map(({ next }) => [point, next]),
);

export const sideOf = (bead) => BEAD[bead]?.side;

export const pointsOf = (board, side) => PLACES.filter((point) => sideOf(board[point]) === side);

export const worthOf = (board, side) => pointsOf(board, side).reduce((sum, point) => sum + BEAD[board[point]].worth, 0);
