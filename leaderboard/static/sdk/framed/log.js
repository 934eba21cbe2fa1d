// What the site must know of a page game's log.

/** @typedef {import("../index.js").Move} Move */

export const TICKS_PER_S = 60;
export const STOP = 0;
const CHECK = 1;

/** @param {number} ticks */
export const msOf = (ticks) => Math.floor((ticks * 1000) / TICKS_PER_S);

/** The move that ends a log, as `[tick, STOP]` or with the score, if it has one. @param {Move[]} moves */
export const stopOf = (moves) => (moves.at(-1)?.[1] === STOP ? moves.at(-1) : undefined);

/** How many ticks a log is known to have played. @param {Move[]} moves */
export const ticksOf = (moves) => stopOf(moves)?.[0] ?? (moves.at(-1)?.[0] ?? -1) + 1;

/** What the player did, without what the recorder adds. @param {Move[]} moves */
export const inputsOf = (moves) => moves.filter(([, kind]) => kind !== STOP && kind !== CHECK);
