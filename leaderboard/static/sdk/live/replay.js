// The replay of a match, at #/replay/TICKET_ID. It needs no verifier.

import { getJson } from "../../ui/api.js";
import { h } from "../../ui/dom.js";
import { isRefusal } from "../../ui/loaded.js";
import { currentPlayer } from "../../ui/me.js";
import { controls, matchFacts, replayViewer } from "../replay/parts.js";
import { Match } from "./match.js";
import { moveList } from "./move-list.js";
import { winningSeat } from "./outcome.js";
import { plainHeadline } from "./result.js";
import { onceLoaded, present } from "./stage.js";
import { unratedNote } from "./wording.js";

/** @typedef {import("./types.js").PageGame} PageGame */
/** @typedef {import("./types.js").Result} Result */

export const MOVE_MS = 1000;
const NO_MATCH = "No match on the ladder has this link. It may have been cut short, or a moderator may have hidden the match.";

/** @param {PageGame} game @param {import("./types.js").Visit} visit */
export function replayScreen(game, { argument, signal }) {
  const { startMatch, wrap } = game;

  async function load() {
    const path = `${game.routes}/results/${encodeURIComponent(argument.split("/")[0].toLowerCase())}`;
    /** @type {Result | null} */
    const result = await getJson(path).catch((error) => (isRefusal(error) ? null : Promise.reject(error)));
    if (!result) return () => wrap(noReplay());
    const played = playedIn(result);
    const facts = [h("p", { class: "notice" }, unratedNote(result)), matchFacts(game, result)];
    if (!startMatch) return () => replayViewer({ ...game, replay: () => withMoveList(game, played) }, played, signal, facts);
    const match = new ReplayedMatch(game, played, await positions(startMatch, played), facts, signal);
    return () => present(match, false);
  }

  return onceLoaded(game, signal, load, (draw) => draw());
}

/** A built-in game's own picture, with the moves that it has reached. @param {PageGame} game @param {import("../types.js").Played} played */
async function withMoveList(game, played) {
  const picture = await game.replay(played);
  /** @type {(now: {moves: number[][]}) => void} */
  let drawList = () => {};
  const list = moveList({ game, seat: played.seat, onChange: (draw) => (drawList = draw) });

  /** @param {number} position */
  function draw(position) {
    picture.draw(position);
    drawList({ moves: played.moves.slice(0, picture.stops?.filter((stop) => stop <= position).length ?? position) });
  }

  return { ...picture, draw, summary: [h("div", { class: "row move-list-place" }, list), picture.summary] };
}

const noReplay = () =>
  h(
    "div",
    { class: "stack narrow centre" },
    h("h1", null, "No replay here"),
    h("p", { class: "muted", role: "alert" }, NO_MATCH),
    h("a", { class: "button primary", href: "#/ladder" }, "See the ladder"),
  );

/** @param {Result} result @returns {import("../types.js").Played} */
function playedIn({ seats, moves, outcome, rated, setup, seed }) {
  const players = seats.map(({ player, rating, change }) => ({ ...player, rating: rated ? rating : null, change: rated ? change : null }));
  const own = players.findIndex(({ wallet }) => wallet === currentPlayer()?.wallet);
  return { players, moves, outcome, rated, setup: { seed, ...setup }, seat: own < 0 ? null : own };
}

/**
 * Gives `seek(count, then)`, which calls back with the position after that many moves. Rules have no undo, so
 * a step back starts them anew.
 * @param {NonNullable<PageGame["startMatch"]>} start @param {Pick<import("../types.js").Played, "setup" | "moves">} played
 */
export async function positions(start, { setup, moves }) {
  let [position, wanted, restarting] = [await start(setup), 0, false];
  /** @param {number} count @param {(position: import("./types.js").Position) => void} then */
  return async function seek(count, then) {
    wanted = count;
    if (restarting) return;
    if (count < position.moves.length) {
      restarting = true;
      position = await start(setup).finally(() => (restarting = false));
    }
    moves.slice(position.moves.length, wanted).forEach((move) => position.play(move));
    then(position);
  };
}

class ReplayedMatch extends Match {
  /** @type {"replay"} */
  kind = "replay";
  #played;
  #facts;
  #transport;

  /**
   * @param {PageGame} game @param {import("../types.js").Played} played @param {Awaited<ReturnType<typeof positions>>} seek
   * @param {unknown} facts @param {AbortSignal} signal
   */
  constructor(game, played, seek, facts, signal) {
    super(game, played.seat, signal);
    this.#played = played;
    this.#facts = facts;
    this.players = played.players.map((player) => ({ rating: null, change: null, away: false, ...player }));
    [this.setup, this.rated] = [played.setup, played.rated ?? null];
    const draw = (/** @type {number} */ count) =>
      seek(count, (position) => {
        this.moves = played.moves.slice(0, position.moves.length);
        this.outcome = this.moves.length === played.moves.length ? played.outcome : null;
        this.showPosition(position);
        this.announce();
      }).catch(() => {
        this.complaint = "The rules did not load. Step again to retry.";
        this.announce();
      });
    this.#transport = controls(game, { last: played.moves.length, stepMs: MOVE_MS, draw }, signal);
  }

  get status() {
    return this.complaint || `Move ${this.moves.length} of ${this.#played.moves.length}`;
  }

  get elapsedMs() {
    return this.outcome?.duration_ms ?? ((this.moves.at(-1)?.[0] ?? 0) * 1000) / this.game.manifest.ticks_per_s;
  }

  /** @param {import("./types.js").Position} position */
  showPosition(position) {
    this.complaint = "";
    super.showPosition(position);
  }

  bareControls() {
    return h("div", { class: "stack tight" }, this.#transport, h("div", { class: "row move-list-place" }, moveList(this)));
  }

  afterwards() {
    const { outcome, seat } = this.#played;
    return [plainHeadline({ outcome, seat, names: this.names, winner: winningSeat(outcome) }), this.#facts];
  }

  result() {
    return this.game.wrap(h("div", { class: "stack" }, this.afterwards()));
  }
}
