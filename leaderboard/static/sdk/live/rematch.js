// The offer to play the same opponent again, which says when they are waiting for it.

import { h } from "../../ui/dom.js";
import { playerName } from "../../ui/player.js";
import { sitDown } from "./lobby.js";
import { isArranged } from "./origins.js";
import { failureNotice, passButton, say } from "./parts.js";
import { poll } from "./polling.js";

const REFRESH_MS = 2000;

/**
 * Gives null for a watcher, and where a tournament chooses the opponents.
 * @param {import("./types.js").OpenMatch} match
 */
export function rematchOffer({ game, id, seat, state, signal }) {
  if (seat === null || isArranged(state)) return null;
  const rival = state.players[1 - seat];
  const [news, failure] = [h("p", { class: "notice good", role: "status" }), failureNotice()];
  poll(`${game.routes}/matches/${id}/rematch`, { everyMs: REFRESH_MS, signal }, (found) =>
    say(news, found?.waiting.includes(rival.wallet) ? `${playerName(rival)} wants a rematch.` : ""),
  );
  return [news, passButton({ kind: "primary", failure, act: () => sitDown(`rematch/${id}`) }, "Rematch"), failure];
}
