// What an event's maker can do on its page.

import { makerControls } from "../competitions/maker.js";
import { formatScore } from "../../sdk/wording.js";
import { h, show } from "../../ui/dom.js";
import { loaded } from "../../ui/loaded.js";
import { pager } from "../../ui/pager.js";

const PAGE_ROWS = 20;

/** @param {import("./types.js").SiteEvent} event @param {import("./types.js").Game} game @param {() => void} changed */
export function eventControls(event, game, changed) {
  /** @param {import("../competitions/maker.js").Choice} choice */
  function players(choice) {
    const list = h("div");
    /** @param {number} page */
    function turnTo(page) {
      const draw = (/** @type {{rows: import("./types.js").Row[], total: number}} */ { rows, total }) => [
        rows.map(({ player, score }) => choice(player, formatScore(game, score))),
        pager({ first: (page - 1) * PAGE_ROWS + 1, count: rows.length, total, size: PAGE_ROWS }, turnTo),
      ];
      show(list, loaded(`/api/events/${event.id}/board?size=${PAGE_ROWS}&page=${page}`, draw));
    }
    turnTo(1);
    return list;
  }

  return makerControls("event", event, {
    ifCancelled: "Nobody can play it any more, and it has no result.",
    ifRemoved: "leaves the table and gets no more tries.",
    removable: ["running", "closing"].includes(event.phase) && event.players > 0 && players,
    changed,
  });
}
