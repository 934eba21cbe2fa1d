// Plays a match by the moves that its rules list, for `verifier check`.

/**
 * Gives why it stopped, and any move that was tried and not taken.
 * @param {import("./match.js").Match} match @param {() => number} random @param {number} most
 * @returns {{end: string, seat?: number, tried?: number[], rule?: string, error?: unknown}}
 */
export function playAtRandom(match, random, most) {
  /** @template T @param {T[]} list */
  const anyOf = (list) => list[Math.floor(random() * list.length)];
  let tried;
  try {
    while (!match.over) {
      if (match.moves.length >= most) return { end: "unended" };
      const seat = anyOf(match.turn);
      const numbers = anyOf(match.legalMoves(seat));
      if (!numbers) return { end: "stuck", seat };
      const illegal = match.play((tried = [0, seat, ...numbers]));
      if (illegal) return { end: "refused", seat, tried, rule: illegal.rule };
      tried = undefined;
    }
    match.outcome();
    return { end: "over" };
  } catch (error) {
    return { end: "failed", tried, error };
  }
}
