// A small game for two to change into yours: noughts and crosses. Seat 0 begins, and three in a line win.
//
// The page and the verifier both run this file. After a change, run `verifier check` on its folder.

const LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/** @typedef {{ cells: (number | null)[], next: number, line: number[] | null }} State */

/** Gives the state. @returns {State} */
export const start = () => ({ cells: Array(9).fill(null), next: 0, line: null });

/** The seats that owe a move: [0], [1], or [0, 1] where both choose at once. @param {State} state */
export const turn = (state) => [state.next];

/**
 * Changes the state. For an illegal move it changes nothing, and gives the name of the rule.
 * @param {State} state
 * @param {number[]} move its time, the seat whose turn it is, and then any whole numbers that a player cares to send
 */
export function play(state, [, seat, cell]) {
  if (state.cells[cell] !== null) return "not_free";
  state.cells[cell] = seat;
  state.next = 1 - seat;
  state.line = LINES.find((line) => line.every((each) => state.cells[each] === seat)) ?? null;
}

/** @param {State} state */
export const over = (state) => state.line !== null || !state.cells.includes(null);

/** The better score wins, and equal ones draw. @param {State} state @param {number} seat */
export const score = ({ cells, line }, seat) => (line && cells[line[0]] === seat ? 1 : 0);

/** What a page draws. It also gets the seat that is looking, or null for a watcher. @param {State} state */
export const view = ({ cells, line }) => ({ cells, line });

/** The legal moves, without time and seat. They give the game its computer opponent. @param {State} state */
export const moves = ({ cells }) => [...cells.keys()].filter((cell) => cells[cell] === null).map((cell) => [cell]);
