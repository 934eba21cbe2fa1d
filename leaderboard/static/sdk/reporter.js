// Sends a round's new moves to the leaderboard, and again until they have arrived. Each answer tells the time.
//
// The leaderboard excuses its own outages, but only for moves that come as soon as it is back.

import { postJson } from "../ui/api.js";
import { CONNECTION_DOWN, isPassing, troubleOf } from "./errors.js";
import { RETRY_MS, timeoutMs } from "./retries.js";

/** @typedef {import("./types.js").Move} Move */
/** @typedef {{sentAt: number, elapsedMs: number | null}} Answer `elapsedMs` is null for a round that it does not know. */

const MOST_MOVES = 1000;
const GAP_MS = 200;
/** A second report need not wait for one that hangs. */
const MOST_AT_ONCE = 2;

export class Reporter {
  /** Why the leaderboard is out of reach, as far as is known, or "". */
  trouble = "";
  #path;
  #ticket;
  #onChange;
  #gapMs;
  /** @type {Move[]} */
  #moves = [];
  #arrived = 0;
  #due = false;
  #underWay = 0;
  #failures = 0;
  #notBefore = 0;
  #lastAnsweredSentAt = -Infinity;
  #timer = 0;
  #stopping = new AbortController();

  /**
   * @param {string} path
   * @param {string} ticket
   * @param {(answer: Answer | null) => void} onChange Is given null for a failure.
   * @param {number} [gapMs] The least time between two reports.
   */
  constructor(path, ticket, onChange, gapMs = GAP_MS) {
    this.#gapMs = gapMs;
    this.#path = path;
    this.#ticket = ticket;
    this.#onChange = onChange;
    const { signal } = this.#stopping;
    addEventListener("offline", () => this.#noteOffline(), { signal });
    addEventListener("online", () => this.#hurry(), { signal });
    for (const type of ["pagehide", "visibilitychange"])
      addEventListener(type, () => this.#hurry(), { signal });
  }

  /** Sends what is new of this log, which may be nothing. @param {Move[]} moves */
  report(moves = this.#moves) {
    this.#moves = moves;
    this.#due = true;
    this.#sendIfDue();
  }

  stop() {
    this.#stopping.abort();
    clearTimeout(this.#timer);
  }

  #noteOffline() {
    this.trouble = CONNECTION_DOWN;
    this.#onChange(null);
    this.report();
  }

  #hurry() {
    this.#notBefore = 0;
    this.#sendIfDue();
  }

  #sendIfDue() {
    clearTimeout(this.#timer);
    if (!this.#due || this.#underWay >= MOST_AT_ONCE || this.#stopping.signal.aborted) return;
    const waitMs = this.#notBefore - performance.now();
    if (waitMs > 0) this.#timer = setTimeout(() => this.#sendIfDue(), waitMs);
    else this.#send();
  }

  async #send() {
    const sentAt = performance.now();
    const from = Math.min(this.#arrived, this.#moves.length);
    const moves = this.#moves.slice(from, from + MOST_MOVES);
    this.#due = false;
    this.#notBefore = sentAt + this.#gapMs;
    this.#underWay++;
    const body = { ticket: this.#ticket, from, moves };
    const answer = await postJson(this.#path, body, timeoutMs(this.#failures, moves.length)).catch(
      (error) => ({ error }),
    );
    this.#underWay--;
    if (!isPassing(answer.error)) this.#noteAnswer(sentAt, from, moves.length, answer);
    else if (sentAt >= this.#lastAnsweredSentAt) this.#noteFailure(sentAt, answer.error);
    this.#sendIfDue();
  }

  /** @param {number} sentAt @param {number} from @param {number} count @param {any} answer */
  #noteAnswer(sentAt, from, count, { received = Infinity, elapsed_ms: elapsedMs = null }) {
    this.#arrived = received < from ? received : Math.max(this.#arrived, from + count);
    this.#due ||= this.#arrived < this.#moves.length && !this.#underWay;
    if (count === MOST_MOVES) this.#notBefore = 0;
    this.#lastAnsweredSentAt = Math.max(this.#lastAnsweredSentAt, sentAt);
    this.#failures = 0;
    this.trouble = "";
    this.#onChange({ sentAt, elapsedMs });
  }

  /** @param {number} sentAt @param {unknown} error */
  #noteFailure(sentAt, error) {
    this.#failures++;
    this.#due = true;
    this.trouble = troubleOf(error);
    this.#notBefore = sentAt + RETRY_MS;
    this.#onChange(null);
  }
}
