// What the site must know of a page game's log.

/** @typedef {import("../index.js").Move} Move */

export const TICKS_PER_S = 60;
export const STOP = 0;
/** Keys, pointers, the wheel, gamepads and controls. */
const INPUT_KINDS = [2, 3, 4, 6, 7, 9, 11, 12, 15, 16];
/** A key, a pointer or a gamepad's button goes down. */
const PRESS_KINDS = [2, 6, 11];

/** @param {number} ticks */
export const msOf = (ticks) => Math.floor((ticks * 1000) / TICKS_PER_S);

/** The move that ends a log, as `[tick, STOP]` or with the score, if it has one. @param {Move[]} moves */
export const stopOf = (moves) => (moves.at(-1)?.[1] === STOP ? moves.at(-1) : undefined);

/** How many ticks a log is known to have played. @param {Move[]} moves */
export const ticksOf = (moves) => stopOf(moves)?.[0] ?? (moves.at(-1)?.[0] ?? -1) + 1;

/** What the player did, without what the recorder adds. @param {Move[]} moves */
export const inputsOf = (moves) => moves.filter(([, kind]) => INPUT_KINDS.includes(kind));

/** The ticks before each press. A pointer that moves has a move in every frame, which says nothing of thinking. @param {Move[]} moves */
export const pausesOf = (moves) =>
  moves.filter(([, kind]) => PRESS_KINDS.includes(kind)).map(([tick], index, presses) => tick - (presses[index - 1]?.[0] ?? 0));
