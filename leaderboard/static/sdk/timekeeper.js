// Keeps a ranked round's clock right, by asking the leaderboard whenever the device's own word is in doubt:
// after a reload, and when the date and uptime have parted.

import { Clock } from "./clock.js";

const TOLERANCE_MS = 1000;

export class Timekeeper {
  #saved;
  #reporter;
  #leadMs;
  /** The uptime at which a doubt arose, or null. @type {number | null} */
  #doubtSince = null;
  /** Until the round is shown, its clock may also be set back. @type {(() => void) | null} */
  #onFirstAnswer = null;

  /**
   * @param {import("../ui/saved-rounds.js").SavedRound} saved
   * @param {import("./types.js").Head} head
   * @param {import("./reporter.js").Reporter} reporter
   * @param {number} [elapsedMs]
   */
  constructor(saved, head, reporter, elapsedMs) {
    this.#saved = saved;
    this.#reporter = reporter;
    this.#leadMs = head.leadMs;
    this.clock = new Clock(elapsedMs ?? Date.now() - head.startsAt);
    /** Settles when the leaderboard has answered or failed to. @type {Promise<void>} */
    this.firstAnswer = new Promise((resolve) => {
      if (elapsedMs !== undefined || head.verdict || head.lost) return resolve();
      this.#onFirstAnswer = resolve;
      this.#doubt();
    });
  }

  get isSure() {
    return this.#doubtSince === null;
  }

  watch() {
    if (this.clock.hasParted()) this.#doubt();
  }

  /** @param {import("./reporter.js").Answer | null} answer */
  hear(answer) {
    if (answer && this.#doubtSince !== null && answer.sentAt >= this.#doubtSince) {
      this.#doubtSince = null;
      if (answer.elapsedMs !== null)
        this.#correct(answer.elapsedMs - this.#leadMs, performance.now() - answer.sentAt);
    }
    this.#onFirstAnswer?.();
    this.#onFirstAnswer = null;
  }

  #doubt() {
    this.#doubtSince = performance.now();
    this.#reporter.report();
  }

  /** @param {number} leastMs @param {number} travelMs The answer may be as old as this. */
  #correct(leastMs, travelMs) {
    const { clock } = this;
    const isBehind = clock.elapsedMs < leastMs - TOLERANCE_MS;
    const isAhead = this.#onFirstAnswer && clock.elapsedMs > leastMs + travelMs + 3 * TOLERANCE_MS;
    if (isBehind || isAhead) clock.elapsedMs = leastMs;
    const startsAt = Math.round(Date.now() - clock.elapsedMs);
    if (Math.abs(startsAt - (this.#saved.head?.startsAt ?? startsAt)) > TOLERANCE_MS)
      this.#saved.update({ startsAt });
  }
}
