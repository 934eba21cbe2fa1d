// What an event's maker can do on its page.

import { formatScore } from "../games.js";
import { h, show } from "../../ui/dom.js";
import { loaded } from "../../ui/loaded.js";
import { pager } from "../../ui/pager.js";
import { playerCard, playerName } from "../../ui/player.js";
import { openSheet } from "../../ui/sheet.js";
import { actionButton, send } from "./requests.js";

/** @typedef {import("./types.js").SiteEvent} SiteEvent */
/** @typedef {import("./types.js").Row} Row */

const PAGE_ROWS = 20;

/** @param {string} label @param {() => void} onclick */
export const slimButton = (label, onclick) => h("button", { class: "button slim", onclick }, label);

/**
 * Asks in a sheet before it sends a request that cannot be undone.
 * @param {{fill: (...children: unknown[]) => void, close: () => void}} sheet
 * @param {{warning: string, label: string, path: string, body?: object, changed: () => void}} request
 */
export function confirm(sheet, { warning, label, path, body, changed }) {
  async function act() {
    if (!(await send(path, body))) return;
    sheet.close();
    changed();
  }
  const yes = actionButton("primary", act, label);
  sheet.fill(h("p", null, warning), yes.failure, yes.button, slimButton("Leave it as it is", sheet.close));
}

/** @param {SiteEvent} event @param {import("./types.js").Game} game @param {() => void} changed */
export function makerControls(event, game, changed) {
  const { id, phase, players } = event;

  function cancel() {
    const warning = "Nobody can play it any more, and it has no result. This cannot be undone.";
    confirm(openSheet("Cancel this event?"), { warning, label: "Yes, cancel it", path: `/api/events/${id}/cancellation`, changed });
  }

  function remove() {
    const list = h("div");
    const sheet = openSheet("Remove a player", list);
    /** @param {Row} row */
    const choice = ({ player, score }) => {
      const warning = `${playerName(player)} leaves the table and gets no more tries. This cannot be undone.`;
      const onclick = () => confirm(sheet, { warning, label: "Yes, remove", path: `/api/events/${id}/removals`, body: { wallet: player.wallet }, changed });
      return h("button", { class: "option spread wrapping", onclick }, playerCard(player), formatScore(game, score));
    };
    /** @param {number} page */
    function turnTo(page) {
      const draw = (/** @type {{rows: Row[], total: number}} */ { rows, total }) => [
        rows.map(choice),
        pager({ first: (page - 1) * PAGE_ROWS + 1, count: rows.length, total, size: PAGE_ROWS }, turnTo),
      ];
      show(list, loaded(`/api/events/${id}/board?size=${PAGE_ROWS}&page=${page}`, draw));
    }
    turnTo(1);
  }

  const controls = [
    phase === "coming" && h("a", { class: "button slim", href: `#/edit-event/${id}` }, "Edit"),
    ["running", "closing"].includes(phase) && players > 0 && slimButton("Remove a player", remove),
    ["coming", "running"].includes(phase) && slimButton("Cancel event", cancel),
  ];
  return controls.some(Boolean) && h("div", { class: "row fill" }, controls);
}
