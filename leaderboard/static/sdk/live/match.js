// What a page gets of any match: between people, against the computer, or replayed. matches.d.ts documents it.

import { h, show } from "../../ui/dom.js";
import { playerName } from "../../ui/player.js";
import { clocks, ratedCard } from "./clocks.js";
import { moveList } from "./move-list.js";
import { winningSeat } from "./outcome.js";
import { quitButton } from "./quit.js";
import { resultPanel } from "./result.js";

/** @typedef {import("./types.js").Position} Position */

const YOUR_MOVE = "Your move · ";

export class Match {
  /** @type {import("./matches.js").Match["kind"]} */
  kind = "live";
  /** @type {import("./types.js").Seated[]} */
  players = [];
  /** @type {Record<string, unknown>} */
  setup = {};
  /** @type {any} */
  view = null;
  /** @type {any} */
  state = null;
  /** @type {number[] | null} */
  scores = null;
  /** @type {number[]} */
  turn = [];
  /** @type {number[][] | null} */
  legal = null;
  /** @type {number[][]} */
  moves = [];
  /** @type {number[] | null} */
  sending = null;
  connected = true;
  /** @type {import("./types.js").Outcome | null} */
  outcome = null;
  /** @type {boolean | null} */
  rated = null;
  /** When the match ends if nobody moves, on its own clock. @type {number | null} */
  dueMs = null;
  /** Why the last move was not made, or what else holds the match up. */
  complaint = "";
  canAbort = false;
  showsResult = false;
  /** Whether this page had it before its end. */
  wasSeenPlaying = false;
  /** @type {Set<(match: any) => void>} */
  #listeners = new Set();

  /** @param {import("./types.js").PageGame} game @param {number | null} seat @param {AbortSignal} signal */
  constructor(game, seat, signal) {
    this.game = game;
    this.seat = seat;
    this.signal = signal;
    signal.addEventListener("abort", () => {
      this.#listeners.clear();
      this.#callInTitle(false);
    });
  }

  get names() {
    return this.players.map(playerName);
  }

  get myTurn() {
    return this.kind !== "replay" && this.seat !== null && !this.sending && this.turn.includes(this.seat);
  }

  get winner() {
    return this.outcome && winningSeat(this.outcome);
  }

  get elapsedMs() {
    return 0;
  }

  get leftMs() {
    return this.dueMs === null ? null : Math.max(0, this.dueMs - this.elapsedMs);
  }

  get status() {
    if (this.outcome) return "The match is over";
    if (this.complaint) return this.complaint;
    if (this.sending) return "Sending your move…";
    if (this.myTurn) return "Your move";
    if (!this.connected) return "The match may have moved on";
    return this.turn.length === 1 ? `${this.names[this.turn[0]]} to move` : "Both are choosing";
  }

  /** @param {number | readonly number[]} move */
  async play(move) {
    const numbers = [move].flat();
    if (!this.myTurn || this.signal.aborted) return "not_playing";
    // With no numbers it would be a resignation.
    return numbers.length && numbers.every(Number.isSafeInteger) ? this.submit(numbers) : "bad_shape";
  }

  /** @param {number[]} _numbers @returns {string | null | Promise<string | null>} */
  submit(_numbers) {
    return "not_playing";
  }

  async resign() {}

  abort() {}

  /** @param {(match: any) => void} listener */
  onChange(listener) {
    this.#listeners.add(listener);
    listener(this);
    return () => void this.#listeners.delete(listener);
  }

  announce() {
    if (this.signal.aborted) return;
    this.wasSeenPlaying ||= !this.outcome;
    this.#callInTitle(this.myTurn && !this.game.manifest.real_time);
    for (const listener of [...this.#listeners]) {
      // A fault in the page's drawing must not stop the clocks, or the signing of a result.
      try {
        listener(this);
      } catch (error) {
        reportError(error);
      }
    }
  }

  /** Shows what this seat may know of a position that the page holds. @param {Position} position */
  showPosition(position) {
    const isOpen = !this.game.manifest.hidden;
    this.view = position.view(this.seat);
    this.state = isOpen ? position.state : null;
    this.turn = this.outcome ? [] : [...position.turn];
    this.scores = isOpen || this.outcome ? [0, 1].map((seat) => position.score(seat)) : null;
    this.showLegal(position);
  }

  /** @param {Position} position */
  showLegal(position) {
    if (position.listsMoves) this.legal = this.myTurn ? position.legalMoves(this.seat ?? 0) : [];
  }

  clocks() {
    return this.game.wrap(clocks(this));
  }

  /** @param {number} seat */
  card(seat) {
    return this.game.wrap(ratedCard(this, seat));
  }

  controls() {
    return this.game.wrap(this.bareControls());
  }

  /** @returns {HTMLElement} */
  bareControls() {
    return h("div", { class: "row match-controls" }, moveList(this), quitButton(this));
  }

  watchers() {
    return this.game.wrap(this.bareWatchers());
  }

  /** @returns {HTMLElement} */
  bareWatchers() {
    return h("span", { class: "no-watchers" });
  }

  /** @param {import("./types.js").Describe} [describe] */
  result(describe) {
    const place = h("div", { class: "result-place" });
    const stop = this.onChange(() => {
      if (!this.outcome || place.firstChild) return;
      show(place, resultPanel(this, describe));
      queueMicrotask(() => stop());
    });
    return this.game.wrap(place);
  }

  /** What stands under a result's headline. @returns {unknown} */
  afterwards() {
    return null;
  }

  /** @param {boolean} calls */
  #callInTitle(calls) {
    const title = document.title.replace(YOUR_MOVE, "");
    document.title = calls ? YOUR_MOVE + title : title;
  }
}
