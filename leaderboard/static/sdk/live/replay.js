// A verified match, played again by the page's own rules.

import { byBuiltInRules } from "../log/built-in.js";
import { checkMatchButton } from "../log/button.js";
import { h } from "../../ui/dom.js";
import { loaded } from "../../ui/loaded.js";
import { reportEntryButton } from "../../ui/report.js";
import { deadEnd, idIn } from "./parts.js";
import { verifiedNote } from "./wording.js";

/** @type {Intl.DateTimeFormatOptions} */
const WHEN = { dateStyle: "medium", timeStyle: "short" };

/**
 * @param {import("./types.js").GamePage} game
 * @param {import("./types.js").Visit} visit
 */
export function replayScreen(game, { argument, signal }) {
  const failed = () =>
    deadEnd(game, "No replay here", "No match on the ladder has this link. It may have been cut short, or a moderator may have hidden the match.");

  /** @param {import("./types.js").Result} result */
  function draw(result) {
    const { seats, moves, outcome, witnessed, accepted_at } = result;
    const ended = { players: seats.map(({ player }) => player), moves, outcome, result };
    const verdict = [
      h("p", { class: "notice good" }, verifiedNote(witnessed)),
      checkMatchButton(result, byBuiltInRules),
      h("p", { class: "muted small centre" }, new Date(accepted_at).toLocaleString(undefined, WHEN)),
      reportEntryButton(result.ticket_id, ended.players),
    ];
    return game.replay(ended, verdict, signal);
  }

  const id = idIn(argument);
  return id ? loaded(`/api/${game.slug}/results/${id}`, draw, { failed }) : failed();
}
