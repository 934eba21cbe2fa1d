// One entry of a game folder: who played it, and its replay. It needs no verifier.

import { challengeButton } from "./events/challenge.js";
import { byFolderRules, checkEntryButton } from "../sdk/log/button.js";
import { h, show } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/loaded.js";
import { playerCard } from "../ui/player.js";
import { points } from "../ui/ranking.js";
import { readReplayPath, replayPath } from "../ui/replay-links.js";
import { reportEntryButton } from "../ui/report.js";
import { shareLink } from "../ui/share.js";
import { formatScore, playUrl, replayUrl } from "./games.js";
import { rulesOf, viewPlayer } from "./view-player.js";

/**
 * @typedef {import("./games.js").Game} Game
 * @typedef {object} Entry
 * @property {string} ticket_id
 * @property {string} board
 * @property {import("../ui/ranking.js").Player} player
 * @property {number} score
 * @property {number} accepted_at
 * @property {number[][]} moves
 * @property {Record<string, string | number>} setup
 * @property {{duration_ms: number}} outcome
 * @property {boolean} best
 * @property {number | null} rank
 * @property {number} total
 * @property {boolean} copy
 * @property {string | null} original
 * @property {string | null} context
 */

/** @param {Game} game @param {{argument: string, signal: AbortSignal}} asked */
export function replayScreen(game, { argument, signal }) {
  /** @param {Error & {status: number}} error */
  const failed = ({ message, status }) => [
    h("p", { class: status === 403 ? "notice" : "notice bad", role: "alert" }, message),
    h("a", { class: "button", href: "#/boards" }, "See the boards"),
  ];
  const link = readReplayPath(argument);
  const draw = (/** @type {Entry} */ entry) => entryParts(game, entry, link, signal);
  return h(
    "div",
    { class: "stack narrow" },
    h("header", null, h("p", { class: "eyebrow" }, "Replay"), h("h1", null, h("bdi", null, game.title))),
    loaded(`/api/games/${game.name}/${link.entry}`, draw, { failed }),
  );
}

/** @param {Game} game @param {Entry} entry @param {{query: string, key?: string}} link @param {AbortSignal} signal */
function entryParts(game, entry, { query, key }, signal) {
  const path = replayPath(entry.ticket_id, key);
  const share = () => shareLink(replayUrl(game, path), `${game.title}: ${formatScore(game, entry.score)}`);
  const views = () => viewPlayer(game, entry, signal);
  return [
    entry.copy &&
      h(
        "p",
        { class: "notice" },
        "A copy: these very moves were posted before, so this round is not ranked. ",
        entry.original && h("a", { href: `#/replay/${replayPath(entry.original, key)}` }, "Watch the original."),
      ),
    facts(game, entry),
    game.page
      ? [
          h("a", { class: "button primary", href: `${playUrl(game)}?replay=${path}` }, icon("play"), "Watch it"),
          onDemand("Step through its moves", views),
        ]
      : views(),
    !game.hidden && challengeButton(entry, signal),
    checkEntryButton(entry, byFolderRules(async (setup) => (await rulesOf(game)).start(setup)), query),
    h("div", { class: "row fill" }, h("button", { class: "button slim", onclick: share }, icon("share"), "Share link")),
    h("a", { class: "quiet-link", href: `#/boards/all/${entry.board}` }, icon("back"), "See the board"),
    reportEntryButton(entry.ticket_id, [entry.player]),
  ];
}

/** @param {Game} game @param {Entry} entry */
function facts(game, { player, score, moves, setup, accepted_at, best, rank, total }) {
  const when = new Date(accepted_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const about = [
    best && `Ranked ${rank?.toLocaleString()} of ${total.toLocaleString()}`,
    ...Object.keys(game.options).map((name) => `${name.replaceAll("_", " ")} ${setup[name]}`),
    formatScore({ unit: "moves" }, moves.length),
    `verified ${when}`,
  ];
  return h(
    "div",
    { class: "panel stack tight" },
    h("div", { class: "spread wrapping" }, playerCard(player), points(formatScore(game, score))),
    h("p", { class: "muted small" }, about.filter(Boolean).join(" · ")),
    h("code", null, player.wallet),
  );
}

/** @param {string} label @param {() => Node} make */
function onDemand(label, make) {
  const holder = h("div");
  const ontoggle = () => holder.firstChild || show(holder, make());
  return h("details", { class: "views", ontoggle }, h("summary", null, label), holder);
}
