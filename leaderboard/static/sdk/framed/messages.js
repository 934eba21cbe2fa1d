// Reads what a game's frame says. A message that the recorder would never send is dropped.

/** @typedef {import("./types.js").Message} Message */

const isWhole = Number.isSafeInteger;
/** @param {unknown} value */
const isWholeOrNull = (value) => value === null || isWhole(value);
/** @param {any} figures */
const areWhole = (figures) => Boolean(figures) && Object.values(figures).every(isWhole);
/** @param {unknown} move */
const isMove = (move) => Array.isArray(move) && move.length > 1 && move.every(isWhole);

/** @type {Record<string, (message: any) => boolean>} */
const SHAPES = {
  ready: () => true,
  failed: () => true,
  left: () => true,
  progress: ({ tick, score, stats, moves, behind }) =>
    isWhole(tick) && isWholeOrNull(score) && areWhole(stats) && Number.isFinite(behind) && Array.isArray(moves) && moves.every(isMove),
  ended: ({ tick, outcome, diverged_at }) =>
    isWhole(tick) && isWholeOrNull(diverged_at ?? null) && (outcome === null || (isWhole(outcome?.score) && isWhole(outcome.duration_ms))),
  storage: ({ storage }) => Boolean(storage) && Object.values(storage).every((text) => typeof text === "string"),
  error: ({ text }) => typeof text === "string",
};

/** @param {any} data @returns {Message | null} */
export const readMessage = (data) => (Object.hasOwn(SHAPES, data?.type) && SHAPES[data.type](data) ? data : null);
