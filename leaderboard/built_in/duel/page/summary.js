// Who won a duel, and how each side played.

import { h, playerName, resultTable, scoreAt, winningSeat } from "../../../static/sdk/live/index.js";
import { duelAfter } from "./view.js";

/**
 * @param {import("../../../static/sdk/live/types.js").Ended} ended
 * @param {number} seed
 * @param {number | null} own The reader's seat, if they played.
 */
export function summary(ended, seed, own) {
  const [near, winner, { flips }] = [own ?? 0, winningSeat(ended.outcome), duelAfter(seed, ended.moves)];
  const flipsOf = (/** @type {number} */ seat) => flips.filter(({ side }) => side === seat);
  const columns = [
    { seat: near, name: "Blue" },
    { seat: 1 - near, name: "Coral" },
  ];
  const rows = {
    Flips: (/** @type {number} */ seat) => flipsOf(seat).length,
    Pincered: (/** @type {number} */ seat) => flipsOf(seat).flatMap(({ pincered }) => pincered).length,
  };
  const scores = ended.outcome.ending !== "resigned" && h("span", { class: "spoken" }, ` ${columns.map(({ seat }) => scoreAt(ended.outcome, seat)).join(" tiles to ")}.`);
  const colour = winner === null ? "" : winner === near ? "blue" : "coral";
  const loser = 1 - (winner ?? 0);
  const why = ended.outcome.ending === "resigned" && h("p", { class: "muted" }, `${loser === own ? "You" : playerName(ended.players[loser])} resigned.`);
  return {
    headline: h("header", { class: `headline ${colour}` }, h("h1", null, headline(ended.players, winner, own), scores), why),
    details: resultTable(ended, columns, rows, why ? "Result" : "Tiles"),
  };
}

/**
 * @param {import("../../../static/sdk/live/types.js").Player[]} players
 * @param {number | null} winner
 * @param {number | null} own
 */
function headline(players, winner, own) {
  if (winner === null) return "A draw";
  if (own === null) return `${playerName(players[winner])} wins`;
  return winner === own ? "You win!" : "You lose";
}
