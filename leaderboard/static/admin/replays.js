// The frame in which a game's own code shows an entry, out of the desk's reach.

import { siteUrl } from "../ui/api.js";
import { h } from "../ui/dom.js";
import { playUrl } from "../ui/games.js";
import { withGame } from "../site/with-game.js";

/** @typedef {import("./types.js").Played} Played */

const MAX_HEIGHT = 3000;

/** @param {Played} played @param {AbortSignal} signal @param {boolean} withReplay Without it, the move times alone. */
export function framed({ item, verdict, moves }, signal, withReplay) {
  const title = withReplay ? "Replay" : "Move times";
  const frame = h("iframe", { class: "desk-frame", title, sandbox: "allow-scripts", src: siteUrl("/admin/frame") });
  const { arena, skin } = document.documentElement.dataset;

  /** @param {MessageEvent} event */
  function onMessage({ source, data }) {
    if (source !== frame.contentWindow) return;
    if (data?.ready) frame.contentWindow.postMessage({ players: item.players, verdict, moves, withReplay, look: { arena, skin } }, "*");
    if (data?.height > 0) frame.style.height = `${Math.min(data.height + 1, MAX_HEIGHT)}px`;
  }

  addEventListener("message", onMessage, { signal });
  return frame;
}

/** A folder's own page draws a round as its player saw it. That page is the site's, so it gets a tab of its own. @param {Played} played */
export const watchLink = ({ item, verdict }) =>
  !item.hidden &&
  !item.hidden_through.length &&
  withGame(verdict.game, (game) => {
    const href = `${playUrl(game)}${item.players.length > 1 ? "#/replay/" : "?replay="}${item.subject.name}`;
    const link = h("a", { class: "quiet-link", href, target: "_blank", rel: "noopener" }, "Watch it in the game's page");
    return game.page && !game.module && h("div", { class: "stack narrow" }, link);
  });
