// Code: find four digits from 1 to 6, which may repeat. Each guess is told how many of its digits are in place, and
// how many more belong elsewhere. Cracking it scores a point, and one more for each guess that is left. Any other
// round scores 0, and is ranked by its closest guess.
//
// A move is [ms, digit, digit, digit, digit].

const PLACES = 4;
const DIGITS = [1, 2, 3, 4, 5, 6];
const GUESSES = 8;

/** @typedef {{ digits: number[], in_place: number, elsewhere: number }} Guess */
/** @typedef {ReturnType<typeof start>} State */

export const start = () => ({
  code: Array.from({ length: PLACES }, () => DIGITS[Math.floor(Math.random() * DIGITS.length)]),
  /** @type {Guess[]} */
  guesses: [],
  firstMoveMs: 0,
  lastMoveMs: 0,
});

/**
 * @param {State} state
 * @param {number[]} move
 */
export function play(state, [ms, ...digits]) {
  // An illegal move is free, so these checks never read the code.
  if (digits.length !== PLACES || !digits.every((digit) => DIGITS.includes(digit))) return "not_a_code";
  if (state.guesses.some((guess) => String(guess.digits) === String(digits))) return "guessed_before";

  const inPlace = digits.filter((digit, place) => digit === state.code[place]).length;
  const inCommon = DIGITS.reduce((sum, digit) => sum + Math.min(count(digits, digit), count(state.code, digit)), 0);
  if (!state.guesses.length) state.firstMoveMs = ms;
  state.lastMoveMs = ms;
  state.guesses.push({ digits, in_place: inPlace, elsewhere: inCommon - inPlace });
}

/** @param {number[]} digits @param {number} digit */
const count = (digits, digit) => digits.filter((each) => each === digit).length;

/** @param {State} state */
const isCracked = ({ guesses }) => guesses.at(-1)?.in_place === PLACES;

/** @param {State} state */
export const over = (state) => isCracked(state) || state.guesses.length === GUESSES;

/** @param {State} state */
export const score = (state) => (isCracked(state) ? GUESSES + 1 - state.guesses.length : 0);

/** @param {State} state */
export const stats = ({ guesses, firstMoveMs, lastMoveMs }) => ({
  guesses: guesses.length,
  in_place: Math.max(0, ...guesses.map((guess) => guess.in_place)),
  time_ms: lastMoveMs - firstMoveMs,
});

/** Not even a lost round shows the code, since others may still be playing it. @param {State} state */
export const view = ({ guesses }) => ({ guesses });
