// Plays an entry with the game's own rules, and shows what their `view` gives.

import { loadGame } from "../../rules/runner/index.js";
import { whyNotLoaded } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { tryAgain } from "../ui/loaded.js";
import { playback } from "../ui/playback.js";
import { reportIfOfRules } from "../ui/rule-errors.js";
import { formatScore, playUrl } from "./games.js";
import { drawView } from "./view.js";

/** @typedef {import("./games.js").Game} Game */
/** @typedef {Pick<import("./replay.js").Entry, "setup" | "moves" | "outcome">} Entry */

const MOVE_MS = 500;
const FRAME_MS = 100;

/** @param {Game} game */
export const rulesOf = (game) => loadGame(`${playUrl(game)}rules/`, { rules: game.rules });

/** @param {Game} game @param {Entry} entry @param {AbortSignal} signal */
export function viewPlayer(game, entry, signal) {
  const element = h("div", { class: "stack" });
  /** @param {unknown} error */
  async function failed(error) {
    const message = reportIfOfRules(error) ?? `The game's rules did not load. ${await whyNotLoaded()}`;
    show(element, tryAgain({ message }, load));
  }
  function load() {
    show(element, h("p", { class: "empty" }, "Loading…"));
    player(game, entry, signal, failed).then((parts) => show(element, parts), failed);
  }
  load();
  return element;
}

/** @param {Game} game @param {Entry} entry @param {AbortSignal} signal @param {(error: unknown) => void} failed */
async function player(game, { setup, moves, outcome }, signal, failed) {
  const rules = await rulesOf(game);
  const { real_time, hidden, ticks_per_s } = rules.manifest;
  const byTime = real_time && !hidden;
  const last = byTime ? Math.ceil(outcome.duration_ms / FRAME_MS) : Math.max(moves.length, 1);
  const caption = h("p", { class: "spread wrapping muted small" });
  const picture = h("div", { class: "view", tabindex: 0, role: "group", "aria-label": "What the player saw" });
  let round = await rules.start(setup);
  let [shown, wanted, restarting] = [0, 0, false];

  /** @param {number} position */
  function advance(position) {
    if (position === last) round.follow(moves, Infinity);
    else if (byTime) round.follow(moves, Math.floor((position * FRAME_MS * ticks_per_s) / 1000));
    else if (position) round.follow(moves.slice(0, position), moves[position - 1][0]);
    shown = position;
    const [score, played] = [round.score(), round.moves.length];
    const ms = position === last ? outcome.duration_ms : Math.floor((round.tick * 1000) / ticks_per_s);
    show(
      caption,
      h("span", null, `Move ${played.toLocaleString()} of ${moves.length.toLocaleString()} · ${formatScore({ unit: "ms" }, ms)}`),
      score !== null && h("strong", null, formatScore(game, score)),
    );
    show(picture, drawView(round.view() ?? { move: played ? moves[played - 1].slice(1) : "none yet" }));
  }

  /** The rules run forwards alone, so an earlier position needs a fresh round. @param {number} position */
  async function seek(position) {
    wanted = position;
    if (restarting) return;
    if (position < shown) {
      restarting = true;
      round = await rules.start(setup);
      restarting = false;
    }
    advance(wanted);
  }

  const draw = (/** @type {number} */ position) => seek(position).catch(failed);
  const pace = byTime ? { tickMs: FRAME_MS, noun: "moment" } : { tickMs: MOVE_MS, noun: "move" };
  return [playback({ ...pace, last, stops: null, draw, signal }), h("div", { class: "panel stack tight" }, caption, picture)];
}
