// The replay of any game's round, at #/replay/TICKET_ID. It needs no verifier.

import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { loaded } from "../../ui/loaded.js";
import { readReplayPath, replayPath } from "../../ui/replay-links.js";
import { entryFacts, replayViewer } from "./parts.js";

/** @typedef {import("./parts.js").Entry} Entry */

/**
 * @param {import("../types.js").GameDefinition} game
 * @param {import("../live/types.js").Visit} visit
 * @param {object} [forRounds]
 * @param {string[]} [forRounds.keys] Rooms' codes to try where the link has none.
 * @param {(entry: Entry) => unknown} [forRounds.links] What the page offers beside a round.
 * @param {string} [forRounds.page] The address of a page that draws the round better than this screen does.
 */
export function replayScreen(game, { argument, signal }, { keys, links, page } = {}) {
  const { name, title } = game.manifest;
  const link = readReplayPath(argument, keys);

  /** @param {Entry} entry */
  function ofRound(entry) {
    const played = { ...entry, players: [entry.player], seat: null };
    const facts = entryFacts(game, entry, link, (path) => `#/replay/${path}`, links?.(entry));
    const heading = h("h1", { class: "spoken" }, `${title}: replay`);
    if (!page || game.frames) return [heading, replayViewer(game, played, signal, facts)];
    const href = `${page}?replay=${replayPath(entry.ticket_id, link.key)}`;
    return h("div", { class: "stack narrow" }, heading, h("a", { class: "button primary", href }, icon("play"), "Watch it"), facts);
  }

  /** @param {Error & {status: number}} error */
  const failed = ({ message, status }) =>
    h(
      "div",
      { class: "stack narrow centre" },
      h("h1", null, status === 403 ? "Not open to view" : "No replay here"),
      h("p", { class: "muted", role: "alert" }, message),
      h("a", { class: "button primary", href: "#/boards" }, "See the boards"),
    );

  return loaded(`/api/games/${name}/${link.entry}`, ofRound, { failed });
}
