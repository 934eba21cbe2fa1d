// What the maker of an event or a tournament can do on its page.

import { h } from "../../ui/dom.js";
import { playerCard, playerName } from "../../ui/player.js";
import { openSheet } from "../../ui/sheet.js";
import { actionButton, pathOf, send } from "./requests.js";

/** @typedef {(player: import("../../ui/ranking.js").Player, detail?: string) => Node} Choice A button that removes a player. */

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
  sheet.fill(h("p", null, `${warning} This cannot be undone.`), yes.failure, yes.button, slimButton("Leave it as it is", sheet.close));
}

/**
 * @param {import("./types.js").Kind} kind
 * @param {{id: string, phase: string}} competition
 * @param {object} how
 * @param {string} how.ifCancelled What follows from a cancellation.
 * @param {string} how.ifRemoved What follows from a removal, after the player's name.
 * @param {false | ((choice: Choice) => unknown)} how.removable Lists the players who can be removed, if any can.
 * @param {() => void} how.changed
 */
export function makerControls(kind, { id, phase }, { ifCancelled, ifRemoved, removable, changed }) {
  const path = pathOf(kind, id);
  const cancel = () => confirm(openSheet(`Cancel this ${kind}?`), { warning: ifCancelled, label: "Yes, cancel it", path: `${path}/cancellation`, changed });

  /** @param {(choice: Choice) => unknown} list */
  function remove(list) {
    /** @type {Choice} */
    const choice = (player, detail) => {
      const removal = { warning: `${playerName(player)} ${ifRemoved}`, label: "Yes, remove", path: `${path}/removals`, body: { wallet: player.wallet }, changed };
      return h("button", { class: "option spread wrapping", onclick: () => confirm(sheet, removal) }, playerCard(player), detail);
    };
    const sheet = openSheet("Remove a player", list(choice));
  }

  const controls = [
    phase === "coming" && h("a", { class: "button slim", href: `#/edit-${kind}/${id}` }, "Edit"),
    removable && slimButton("Remove a player", () => remove(removable)),
    ["coming", "running"].includes(phase) && slimButton(`Cancel ${kind}`, cancel),
  ];
  return controls.some(Boolean) && h("div", { class: "row fill" }, controls);
}
