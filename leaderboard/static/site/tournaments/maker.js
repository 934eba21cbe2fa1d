// What a tournament's maker can do on its page.

import { confirm, slimButton } from "../events/maker.js";
import { h } from "../../ui/dom.js";
import { playerCard, playerName } from "../../ui/player.js";
import { openSheet } from "../../ui/sheet.js";

/** @param {import("../../ui/tournaments/types.js").Tournament} tournament @param {() => void} changed */
export function makerControls({ id, phase, entrants }, changed) {
  if (phase !== "coming" && phase !== "running") return null;
  const removable = entrants.filter(({ status, seed }) => status !== "removed" && (seed || phase === "coming"));

  function cancel() {
    const warning = "No more matches are called, and there is no podium. This cannot be undone.";
    confirm(openSheet("Cancel this tournament?"), { warning, label: "Yes, cancel it", path: `/api/tournaments/${id}/cancellation`, changed });
  }

  function remove() {
    /** @param {import("../../ui/tournaments/types.js").Entrant} entrant */
    const choice = ({ player, wallet }) => {
      const warning = `${playerName(player)} leaves the table and cannot come back. Their opponents keep their points.`;
      const removal = { warning, label: "Yes, remove", path: `/api/tournaments/${id}/removals`, body: { wallet }, changed };
      return h("button", { class: "option", onclick: () => confirm(sheet, removal) }, playerCard(player));
    };
    const sheet = openSheet("Remove a player", removable.map(choice));
  }

  return h(
    "div",
    { class: "row fill" },
    phase === "coming" && h("a", { class: "button slim", href: `#/edit-tournament/${id}` }, "Edit"),
    removable.length > 0 && slimButton("Remove a player", remove),
    slimButton("Cancel tournament", cancel),
  );
}
