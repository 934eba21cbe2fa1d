// What a pairing's result means for its players.

/** @typedef {import("../../ui/tournaments/types.js").Tournament} Tournament */
/** @typedef {import("../../ui/tournaments/types.js").Pairing} Pairing */
/** @typedef {import("../../ui/tournaments/types.js").Entrant} Entrant */

const MAX_GAMES = 3;

/** @param {Tournament} tournament @param {string | null} wallet One that is in it. */
export const entrantOf = ({ entrants }, wallet) => /** @type {Entrant} */ (entrants.find((each) => each.wallet === wallet));

/** @param {Pairing} pairing */
export const winnerOf = (pairing) => (pairing.result === "first" || pairing.result === "second" ? pairing[pairing.result] : null);

/** In a knockout. @param {Tournament} tournament @param {Pairing} pairing */
export function wentThrough(tournament, pairing) {
  if (pairing.result !== "draw" || pairing.game < MAX_GAMES) return winnerOf(pairing);
  const [first, second] = [pairing.first, pairing.second].map((wallet) => Number(entrantOf(tournament, wallet).seed));
  return first < second ? pairing.first : pairing.second;
}
