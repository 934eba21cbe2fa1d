// The table under a result: a column for each player, their scores, and at last their ratings.

import { h } from "../../ui/dom.js";
import { playerName } from "../../ui/player.js";
import { scoreAt } from "./outcome.js";
import { ratingChange, withMinus } from "./wording.js";

/** @typedef {(seat: number) => unknown} Cell */

/**
 * @param {import("./types.js").Ended} ended
 * @param {{seat: number, name: string}[]} columns A side's name in lower case is its colour's class.
 * @param {Record<string, Cell>} rows Those above the scores.
 * @param {string} scoreLabel
 */
export function resultTable({ outcome, players, rated }, columns, rows, scoreLabel) {
  const row = (/** @type {string} */ label, /** @type {Cell} */ cell, kind = "") =>
    h(
      "tr",
      { class: kind || null },
      h("th", { scope: "row" }, label),
      columns.map(({ seat }) => h("td", null, cell(seat))),
    );
  const headings = columns.map(({ seat, name }) =>
    h("th", { scope: "col", class: name.toLowerCase() }, name, h("small", null, playerName(players[seat]))),
  );
  const body = h(
    "tbody",
    null,
    Object.entries(rows).map(([label, cell]) => row(label, cell)),
    row(scoreLabel, (seat) => withMinus(scoreAt(outcome, seat)), "total"),
    rated && row("Rating", (seat) => [players[seat].rating, h("small", null, ratingChange({ players }, seat))], "rating"),
  );
  return h("div", { class: "panel" }, h("table", { class: "sums" }, h("thead", null, h("tr", null, h("td"), headings)), body));
}
