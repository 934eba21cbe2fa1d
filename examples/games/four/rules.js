// Four in a Row. Seats take turns to drop a disc into a column, and the first to line up four wins.

const COLUMNS = 7;
const ROWS = 6;
const DIRECTIONS = [[1, 0], [0, 1], [1, 1], [1, -1]];

/**
 * @typedef {object} State
 * @property {number[][]} columns The seat of each disc, from the bottom.
 * @property {number} discs
 * @property {number | null} last The column of the last disc.
 * @property {number[][] | null} line The column and row of each winning disc.
 */

/** @returns {State} */
export const start = () => ({ columns: Array.from({ length: COLUMNS }, () => []), discs: 0, last: null, line: null });

/** @param {State} state */
export const turn = (state) => [state.discs % 2];

/** @param {State} state @param {number[]} move */
export function play(state, [, seat, column]) {
  if (!state.columns[column]) return "no_such_column";
  if (state.columns[column].length === ROWS) return "column_full";
  const row = state.columns[column].push(seat) - 1;
  state.discs += 1;
  state.last = column;
  state.line = lineThrough(state.columns, column, row);
}

/** @param {State} state */
export const over = (state) => state.line !== null || state.discs === COLUMNS * ROWS;

/** Only the seat that moved last can have a line. @param {State} state @param {number} seat */
export const score = (state, seat) => Number(state.line !== null && state.discs % 2 !== seat);

/** @param {State} state */
export const view = ({ columns, last, line }) => ({ columns, last, line });

/** @param {State} state */
export function moves({ columns }) {
  const open = [];
  for (let column = 0; column < COLUMNS; column++) if (columns[column].length < ROWS) open.push([column]);
  return open;
}

/** @param {number[][]} columns @param {number} column @param {number} row */
function lineThrough(columns, column, row) {
  for (const [across, up] of DIRECTIONS) {
    const behind = reach(columns, column, row, -across, -up);
    const length = behind + 1 + reach(columns, column, row, across, up);
    if (length >= 4) return Array.from({ length }, (_, at) => [column + (at - behind) * across, row + (at - behind) * up]);
  }
  return null;
}

/**
 * How many discs of the same seat follow one in a direction.
 * @param {number[][]} columns @param {number} column @param {number} row @param {number} across @param {number} up
 */
function reach(columns, column, row, across, up) {
  let count = 0;
  for (let x = column + across, y = row + up; x >= 0 && y >= 0 && columns[x]?.[y] === columns[column][row]; x += across, y += up) count++;
  return count;
}
