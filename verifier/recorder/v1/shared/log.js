// The kinds of move in a log. docs/recorder.md says what their numbers mean.

/** @typedef {number[]} Move A tick, a kind, and the kind's numbers. */

export const [STOP, CHECK, KEY_DOWN, KEY_UP, MOVE, POINTER, DOWN, UP, TARGET, WHEEL] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
export const [PAD, PAD_BUTTON, PAD_AXIS, WINDOW, FOCUS, VALUE, CHANGE, UNLOCK, FINISH] = [10, 11, 12, 13, 14, 15, 16, 17, 18];
export const [TOUCH_SCREEN, GLYPH, LAYOUT, PIXELS, MORE] = [19, 20, 21, 22, 23];

export const TICKS_PER_S = 60;
export const MOVE_NUMBERS = 8;

/** A move that is too long goes on in moves of the kind MORE. @param {Move} move @returns {Move[]} */
export function split(move) {
  const parts = [move.slice(0, MOVE_NUMBERS)];
  for (let at = MOVE_NUMBERS; at < move.length; at += MOVE_NUMBERS - 2) {
    parts.push([move[0], MORE, ...move.slice(at, at + MOVE_NUMBERS - 2)]);
  }
  return parts;
}

/** @param {string} text */
export const numbersOf = (text) => Array.from({ length: text.length }, (_, at) => text.charCodeAt(at));

/** @param {number[]} numbers */
export const textOf = (numbers) => numbers.map((number) => String.fromCharCode(number)).join("");

const COMPLAINTS = {
  bad_shape: "is no move that the recorder writes",
  outside_clock: "is outside the game's clock",
  out_of_order: "is earlier than the move before",
  game_over: "comes after the end of the game",
  unfinished: "is missing: the game is not finished",
  impossible_input: "is input that no device gives",
  too_fast: "is input that comes faster than a person's",
  bad_answer: "is an answer that this game does not take from a browser",
  diverged: "is where the replay first differs from the round as it was played",
};

/** @typedef {keyof typeof COMPLAINTS} Rule */

export class IllegalMove {
  board = "";

  /** @param {number} move @param {Rule} rule */
  constructor(move, rule) {
    this.move = move;
    this.rule = rule;
    this.detail = `Move ${move} ${COMPLAINTS[rule]}.`;
  }
}

/** @typedef {{index: number, kind: number, numbers: number[]}} Entry A whole move, with its place in the log. */

/** A log by tick, with its STOP apart. Throws an `IllegalMove`. @param {Move[]} log @param {number} endTick */
export function readLog(log, endTick) {
  /** @type {Map<number, Entry[]>} */
  const ticks = new Map();
  /** @type {Entry & {tick: number} | undefined} */
  let stop;
  log.forEach((move, index) => {
    const [tick, kind, ...numbers] = move;
    const isShaped = move.length <= MOVE_NUMBERS && move.every(Number.isSafeInteger) && kind >= STOP && kind <= MORE;
    if (!isShaped) throw new IllegalMove(index, "bad_shape");
    if (tick < 0 || tick >= endTick + Number(kind === STOP)) throw new IllegalMove(index, "outside_clock");
    if (index > 0 && tick < log[index - 1][0]) throw new IllegalMove(index, "out_of_order");
    if (stop || (kind === STOP && ticks.has(tick))) throw new IllegalMove(index, "game_over");
    if (kind === STOP) return void (stop = { index, kind, numbers, tick });
    const entries = ticks.get(tick) ?? [];
    if (kind !== MORE) ticks.set(tick, entries), entries.push({ index, kind, numbers });
    else if (entries.length > 0 && log[index - 1].length === MOVE_NUMBERS) entries[entries.length - 1].numbers.push(...numbers);
    else throw new IllegalMove(index, "bad_shape");
  });
  return { ticks, stop };
}
