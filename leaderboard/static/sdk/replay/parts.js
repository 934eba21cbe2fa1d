// The parts of a replay: its picture, its controls, and what is known of the round or match.

import { details } from "../../ui/details.js";
import { h, show } from "../../ui/dom.js";
import { followStar } from "../../ui/friend-controls.js";
import { icon } from "../../ui/icons.js";
import { tryAgain } from "../../ui/loaded.js";
import { playback } from "../../ui/playback.js";
import { playerCard } from "../../ui/player.js";
import { points } from "../../ui/ranking.js";
import { replayPath } from "../../ui/replay-links.js";
import { reportEntryButton } from "../../ui/report.js";
import { reportIfOfRules } from "../../ui/rule-errors.js";
import { shareLink } from "../../ui/share.js";
import { SdkError } from "../errors.js";
import { formatResult } from "../figures.js";
import { counted, verifiedNote } from "../live/wording.js";
import { checkButton } from "../log/button.js";
import { trustNote } from "../trust.js";
import { formatScore, formatStats } from "../wording.js";

/** @typedef {import("../types.js").GameDefinition} GameDefinition */
/** @typedef {{query: string, key?: string}} Link What opens a round of a room or an unlisted event. */
/**
 * @typedef {object} Entry
 * @property {string} ticket_id
 * @property {string} board
 * @property {import("../../ui/ranking.js").Player} player
 * @property {number} score
 * @property {Record<string, number> | null} stats
 * @property {string} [event] The id of the event that it was played for.
 * @property {number} accepted_at
 * @property {number[][]} moves
 * @property {Record<string, string | number>} setup
 * @property {import("../live/types.js").Outcome} outcome
 * @property {boolean} best
 * @property {number | null} rank
 * @property {number} total
 * @property {boolean} copy
 * @property {string | null} original
 */

/** @param {number} ms */
const when = (ms) => new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {GameDefinition} game @param {import("../types.js").Steps} steps @param {AbortSignal} signal */
export const controls = ({ moveName }, { last, stepMs, stops, stopName, draw, isWaiting }, signal) =>
  playback({ last, tickMs: stepMs, stops, noun: stopName ?? moveName, draw, isWaiting, signal });

/**
 * The game's picture with its controls, and beside them its summary and `facts`.
 * @param {GameDefinition} game @param {import("../types.js").Played} played @param {AbortSignal} signal
 * @param {unknown} [facts]
 */
export function replayViewer(game, played, signal, facts) {
  const [stage, summary] = [h("div", { class: "replay-stage" }), h("div", { class: "stack tight" })];

  async function load() {
    const stopping = new AbortController();
    signal.addEventListener("abort", () => stopping.abort());
    /** @param {any} error */
    function failed(error) {
      stopping.abort();
      const message = error instanceof SdkError ? error.message : (reportIfOfRules(error) ?? String(error));
      show(stage, tryAgain({ message }, load));
    }
    show(stage, h("p", { class: "empty" }, "Loading…"));
    try {
      const picture = await game.replay(played);
      if (signal.aborted) return;
      /** @param {number} position */
      function draw(position) {
        try {
          picture.draw(position);
        } catch (error) {
          failed(error);
        }
      }
      const transport = controls(game, { ...picture, draw }, stopping.signal);
      if (!stopping.signal.aborted) show(stage, h("div", { class: "replay-picture" }, picture.element), transport);
      show(summary, picture.summary);
    } catch (error) {
      failed(error);
    }
  }

  load();
  const styles = game.styles && h("link", { rel: "stylesheet", href: game.styles });
  return h("div", { class: "replay" }, styles, stage, h("div", { class: "stack replay-facts" }, summary, facts));
}

/**
 * @param {GameDefinition} game @param {Entry} entry @param {Link} link
 * @param {(path: string) => string} hrefOf The address of a replay, from this page.
 * @param {unknown} [links]
 */
export function entryFacts(game, entry, { query, key }, hrefOf, links) {
  const { ticket_id, player, score, moves, setup, best, rank, total, original } = entry;
  const { title, options } = game.manifest;
  const formatted = formatScore(game.manifest, score);
  const stats = formatStats(game.manifest, entry.stats);
  const about = [
    best && `Ranked ${rank?.toLocaleString()} of ${total.toLocaleString()}`,
    ...Object.keys(options).map((name) => `${name.replaceAll("_", " ")} ${setup[name]}`),
    !game.frames && counted(moves.length, game.moveName),
    `Verified ${when(entry.accepted_at)}`,
  ];
  const share = () => shareLink(new URL(hrefOf(replayPath(ticket_id, key)), location.href).href, `${title}: ${formatResult(game.manifest, entry)}`);
  return [
    entry.copy &&
      h(
        "p",
        { class: "notice" },
        `A copy: these very ${game.moveName}s were posted before, so this round is not ranked. `,
        original && h("a", { href: hrefOf(replayPath(original, key)) }, "Watch the original."),
      ),
    h(
      "div",
      { class: "panel stack tight" },
      h("p", { class: "eyebrow" }, "Replay · ", h("bdi", null, title)),
      h("div", { class: "spread wrapping" }, h("div", { class: "row" }, playerCard(player), followStar(player)), points(formatted)),
      stats ? h("p", null, stats) : null,
      h("p", { class: "muted small" }, about.filter(Boolean).join(" · ")),
      trustNote(game.manifest),
      details(h("code", null, player.wallet)),
    ),
    checkButton({ ticketId: ticket_id, players: [player.wallet], scores: [score], moves, query }, game.judge),
    h("button", { class: "button slim", onclick: share }, icon("share"), "Share link"),
    links,
    reportEntryButton(ticket_id, [player]),
  ];
}

/** @param {GameDefinition} game @param {import("../live/types.js").Result} result */
export function matchFacts(game, { ticket_id, seats, outcome, moves, witnessed, accepted_at }) {
  const players = seats.map(({ player }) => player);
  const scores = [outcome.score, outcome.opponent_score];
  return [
    checkButton({ ticketId: ticket_id, players: players.map(({ wallet }) => wallet), scores, moves }, game.judge),
    h("p", { class: "muted small centre" }, `Verified ${when(accepted_at)}`),
    details(h("p", { class: "muted small" }, verifiedNote(witnessed))),
    reportEntryButton(ticket_id, players),
  ];
}
