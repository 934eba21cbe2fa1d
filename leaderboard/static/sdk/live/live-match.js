// A match between people, once it has started. The host's state is the truth.

import { h } from "../../ui/dom.js";
import { toast } from "../../ui/toast.js";
import { ending } from "./ending.js";
import { HostClock } from "./host-clock.js";
import { rankBefore } from "./ladder-news.js";
import { Match } from "./match.js";
import { poll } from "./polling.js";
import { Prediction } from "./prediction.js";
import { signAs } from "./signing.js";
import { watchersButton } from "./watchers.js";

/** @typedef {import("./types.js").State} State */

const RESEND_MS = 1000;
const RESULT_RETRY_MS = 3000;
/** The host could not act on a message for now. */
const TRY_AGAIN = ["storage", "verifier"];
const SIGNATURE_REFUSALS = ["bad_signature", "bad_message", "too_large"];
/** @type {Record<string, string>} */
const WHY_NOT = {
  match_over: "Time was up before that move arrived.",
  out_of_turn: "The match had moved on, so that move was not made.",
};

export class LiveMatch extends Match {
  /** The host's last word. @type {State} */
  hosted;
  /** @type {import("./types.js").Result | null} */
  recorded = null;
  signatureRefused = false;
  #send;
  #hostClock = new HostClock();
  #reading = { clockMs: 0, paused: false, at: 0 };
  /** @type {Prediction | null} */
  #prediction = null;
  /** @type {{index: number, path: number[], answer: (rule: string | null) => void} | null} */
  #unanswered = null;
  /** An abort or a resignation. @type {{type: string, signature?: unknown} | null} */
  #quitting = null;
  /** @type {{ticket: string, signature: unknown} | null} */
  #signed = null;
  #resending = 0;
  #asksForResult = false;

  /** @param {import("./types.js").Meeting} meeting @param {State} state @param {AbortSignal} signal */
  constructor(meeting, state, signal) {
    super(meeting.game, state.seat, signal);
    this.meeting = meeting;
    this.#send = meeting.send;
    this.setup = state.setup;
    this.hosted = state;
    this.update(state);
    /** @type {Promise<number | undefined>} */
    this.rankBefore = rankBefore(this);
  }

  /** An open game's rules run in the page too. */
  async loadRules() {
    const { startMatch, manifest } = this.game;
    if (!startMatch || manifest.hidden) return;
    const start = () => startMatch(this.setup);
    this.#prediction = new Prediction(await start(), start, () => this.#draw());
    this.#follow();
  }

  get elapsedMs() {
    if (this.outcome) return this.outcome.duration_ms;
    if (this.game.manifest.real_time && !this.#reading.paused) return this.#hostClock.read();
    const { clockMs, paused, at } = this.#reading;
    return clockMs + (paused ? 0 : performance.now() - at);
  }

  /** Whether this page has given its signature of the result, though the host may not have it yet. */
  get hasSigned() {
    return this.#signed !== null && this.#signed.ticket === this.hosted.ticket?.id;
  }

  /** @param {State} state */
  update(state) {
    if (state.moves.length !== this.hosted.moves.length || `${state.turn}` !== `${this.hosted.turn}`) this.complaint = "";
    [this.hosted, this.connected] = [state, true];
    this.setClock(state);
    if (this.#unanswered && this.#nextIndex > this.#unanswered.index) this.#answer(null);
    if (state.status !== "playing") {
      this.#answer("match_over");
      this.#quitting = null;
    }
    if (state.status === "verified") this.#loadResult();
    this.#resend();
    this.#follow();
  }

  /** @param {import("./types.js").Reading} reading */
  setClock(reading) {
    this.#hostClock.hear(reading);
    this.#reading = { clockMs: reading.clock_ms, paused: reading.paused, at: performance.now() };
  }

  loseTouch() {
    this.connected = false;
    // In real time, a move that has missed its moment is no longer wanted.
    if (this.game.manifest.real_time) this.#answer("no_connection");
    this.#follow();
  }

  /** @param {{reason: string, rule?: string}} refusal */
  refused({ reason, rule }) {
    if (TRY_AGAIN.includes(reason) && !(this.game.manifest.real_time && this.#unanswered)) return this.#resendSoon();
    if (this.#quitting && ["cannot_abort", "bad_signature"].includes(reason)) {
      this.#quitting = null;
      toast(reason === "cannot_abort" ? "Both have moved, so it is too late to abort." : "The signature was not taken, so you have not resigned.");
    } else if (this.outcome && SIGNATURE_REFUSALS.includes(reason)) [this.#signed, this.signatureRefused] = [null, true];
    else if (this.#unanswered) {
      this.complaint = WHY_NOT[reason] ?? "That move was not taken.";
      this.#answer(rule ?? reason);
    }
    this.#follow();
  }

  /** @param {number[]} path @returns {string | Promise<string | null>} */
  submit(path) {
    const tick = Math.floor((this.elapsedMs * this.game.manifest.ticks_per_s) / 1000);
    const rule = this.#prediction?.propose([tick, this.seat ?? 0, ...path]);
    if (rule) return rule;
    if (this.game.manifest.real_time && !this.connected) {
      this.#follow();
      return "no_connection";
    }
    return new Promise((answer) => {
      [this.#unanswered, this.complaint] = [{ index: this.#nextIndex, path, answer }, ""];
      this.#send({ type: "move", index: this.#nextIndex, path });
      this.#draw();
    });
  }

  async resign() {
    const line = this.hosted.resign_message;
    const signature = line ? await signAs(this.players[this.seat ?? 0], line) : undefined;
    if (signature !== null) this.#quit({ type: "resign", signature });
  }

  abort() {
    this.#quit({ type: "abort" });
  }

  /** @param {string} ticket @param {unknown} signature */
  sign(ticket, signature) {
    [this.#signed, this.signatureRefused] = [{ ticket, signature }, false];
    this.#resend();
  }

  bareWatchers() {
    const button = watchersButton(this.game, this.meeting.id);
    this.onChange(() => button.update(this.hosted.watchers));
    return button.element;
  }

  afterwards() {
    return h("div", { class: "stack tight" }, ending(this));
  }

  /** A move's number, by which the host tells a repeat. */
  get #nextIndex() {
    return this.game.numbersAllMoves ? this.hosted.moves.length : (this.hosted.moves_made ?? 0);
  }

  /** @param {string | null} rule */
  #answer(rule) {
    this.#unanswered?.answer(rule);
    this.#unanswered = null;
  }

  /** @param {{type: string, signature?: unknown}} message */
  #quit(message) {
    if (this.hosted.status === "playing") this.#send((this.#quitting = message));
  }

  /** What the host has not taken is sent again until it has, with nothing for the player to do. */
  #resend() {
    const [move, { status, signed }] = [this.#unanswered, this.hosted];
    if (move && !this.game.manifest.real_time) this.#send({ type: "move", index: move.index, path: move.path });
    if (this.#quitting) this.#send(this.#quitting);
    if (this.hasSigned && status === "signing" && !signed[this.seat ?? 0]) this.#send({ type: "sign", signature: this.#signed?.signature });
  }

  #resendSoon() {
    clearTimeout(this.#resending);
    this.#resending = setTimeout(() => this.#resend(), RESEND_MS);
  }

  #loadResult() {
    if (this.#asksForResult) return;
    this.#asksForResult = true;
    const asking = new AbortController();
    this.signal.addEventListener("abort", () => asking.abort());
    poll(`${this.game.routes}/results/${this.hosted.ticket?.id}`, { everyMs: RESULT_RETRY_MS, signal: asking.signal }, (result) => {
      if (!result) return;
      asking.abort();
      this.recorded = result;
      this.#draw();
    });
  }

  #follow() {
    const { moves, view } = this.hosted;
    this.#prediction?.follow(moves, { seat: this.seat, view, sending: this.#unanswered !== null });
    this.#draw();
  }

  #draw() {
    const { hosted, recorded } = this;
    this.players = hosted.players.map((player, seat) => ({
      ...player,
      rating: recorded?.rated ? recorded.seats[seat].rating : hosted.ratings[seat],
      change: recorded?.rated ? recorded.seats[seat].change : null,
      away: this.connected && !hosted.present[seat],
    }));
    this.rated = recorded?.rated ?? null;
    this.sending = this.#unanswered?.path ?? null;
    [this.moves, this.outcome, this.dueMs, this.canAbort] = [hosted.moves, hosted.outcome, hosted.due_ms, hosted.can_abort];
    [this.view, this.scores, this.turn] = [hosted.view, hosted.scores, hosted.turn];
    const prediction = this.#prediction;
    if (prediction?.isAhead(hosted.moves)) {
      this.showPosition(prediction.position);
      // The sender's clock runs until the host has the move.
      this.turn = hosted.turn;
    } else if (prediction) {
      this.state = prediction.position.state;
      if (prediction.isCurrent) this.showLegal(prediction.position);
      else this.legal &&= [];
    }
    this.announce();
  }
}
