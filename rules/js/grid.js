// The 5×5 grid that both games share, numbered row by row from the top left.

const WIDTH = 5;

export const PLACES = Array.from({ length: WIDTH * WIDTH }, (_, place) => place);
export const STRAIGHT = [
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, 0],
];
export const DIAGONAL = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
];

export const onBoard = (place) => PLACES.includes(place);

/** For each direction that stays on the board: the `next` place, and the one `behind` it or null. */
export function rays(place, directions) {
  const along = ([down, right], distance) => {
    const row = Math.floor(place / WIDTH) + down * distance;
    const column = (place % WIDTH) + right * distance;
    return Math.min(row, column) >= 0 && Math.max(row, column) < WIDTH ? row * WIDTH + column : null;
  };
  return directions
    .map((direction) => ({ next: along(direction, 1), behind: along(direction, 2) }))
    .filter(({ next }) => next !== null);
}
