// Who else is here, for a player who is looking for an opponent.

import { siteUrl } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { playerName } from "../../ui/player.js";
import { ratingChip } from "./clocks.js";
import { poll } from "./polling.js";

/**
 * @typedef {object} Online
 * @property {number} waiting The asker is among them.
 * @property {number} playing
 * @property {{player: import("./types.js").Player, rating: number | null, match_id: string}[]} players
 * @property {{title: string, page_path: string, waiting: number}[]} elsewhere
 */

const REFRESH_MS = 5000;
const NAMED = 4;

/** @param {import("./types.js").PageGame} game @param {AbortSignal} signal */
export function whoIsOnline(game, signal) {
  const element = h("div", { class: "stack tight online" }, h("p", { class: "muted" }, "Asking who is online…"));
  let drawn = "";
  poll(`${game.routes}/online`, { everyMs: REFRESH_MS, signal }, (online) => {
    // Drawing the same again would take the keyboard's focus.
    if (JSON.stringify(online) === drawn) return;
    drawn = JSON.stringify(online);
    show(element, online ? contents(online) : h("p", { class: "muted" }, "This page cannot tell who is online just now."));
  });
  return element;
}

/** @param {Online} online */
function contents({ waiting, playing, players, elsewhere }) {
  const counts = [playing > 0 && `${playing} playing`, waiting > 1 && `${waiting - 1} more looking`].filter(Boolean);
  return [
    h("p", { class: "muted" }, counts.length ? `Online now: ${counts.join(", ")}.` : "Nobody else is at this game just now."),
    players.length > 0 &&
      h(
        "p",
        { class: "online-players" },
        players
          .slice(0, NAMED)
          .map(({ player, rating, match_id }) => h("a", { class: "quiet-link", href: `#/match/${match_id}` }, icon("eye"), playerName(player), ratingChip(rating))),
      ),
    elsewhere.map(({ title, page_path, waiting }) =>
      h("a", { class: "quiet-link", href: siteUrl(`${page_path}#/find`) }, `${waiting} looking in `, h("bdi", null, title)),
    ),
  ];
}
