// An outcome is told from the first seat. These tell it from either.

/** @typedef {import("./types.js").Outcome} Outcome */

/**
 * @param {Outcome} outcome
 * @param {number} seat
 */
export const scoreAt = (outcome, seat) => (seat ? outcome.opponent_score : outcome.score);

/** The winner's seat, or null for a draw. @param {Outcome} outcome */
export const winningSeat = ({ result }) => ({ win: 0, loss: 1, draw: null })[result];
