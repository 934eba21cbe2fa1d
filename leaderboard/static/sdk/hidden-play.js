// A hidden game, which the verifier plays. The page sends each move, and is given the view that follows it.
//
// The verifier keeps no move, and takes no log but the one that it has seen. So a move is saved before it is sent,
// and is sent until it is answered, by whichever tab finds it.

import { postJson, sleep } from "../ui/api.js";
import { troubleOf } from "./errors.js";
import { RETRY_MS, persist, timeoutMs } from "./retries.js";

/** @typedef {import("./types.js").Move} Move */
/** @typedef {import("./types.js").Play} Play */

const LATE_STEP_MS = 500;
const MOST_CONFLICTS = 3;
/** How long the leaderboard may hold a move before it says that the verifier is still at work. */
const WAIT_S = 1;

/** @implements {Play} */
export class HiddenPlay {
  state = null;
  /** The moves that were taken. @type {Move[]} */
  moves = [];
  /** Why the last request failed, or "". */
  trouble = "";
  #rules;
  #saved;
  #clock;
  #onChange;
  /** @type {import("./types.js").Head["seen"]} */
  #seen;
  #waiting = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** How far the verifier has found this page's ticks to be behind. */
  #behindMs = 0;

  /**
   * @param {import("./types.js").SoloGame} rules
   * @param {import("../ui/saved-rounds.js").SavedRound} saved
   * @param {import("./clock.js").Clock} clock
   * @param {() => void} onChange
   */
  constructor(rules, saved, clock, onChange) {
    this.#rules = rules;
    this.#saved = saved;
    this.#clock = clock;
    this.#onChange = onChange;
    this.adopt(saved.moves);
  }

  get tick() {
    return this.moves.at(-1)?.[0] ?? 0;
  }

  get over() {
    return this.#seen?.over ?? false;
  }

  get view() {
    return this.#seen?.view ?? null;
  }

  get score() {
    return this.#seen?.score ?? null;
  }

  get busy() {
    return this.#waiting > 0;
  }

  advanceTo() {}

  /** Gets the first view, or the answer to a move that was saved and may never have been sent. */
  catchUp() {
    return this.#inTurn(() => this.#answerSaved());
  }

  /** @param {Move} move */
  play([tick, ...numbers]) {
    return this.#inTurn(async () => {
      await this.#answerSaved();
      for (let at = tick + this.#ticksIn(this.#behindMs); !this.over && this.#isWanted();) {
        this.#saved.saveMoves([...this.moves, [Math.max(at, this.tick), ...numbers]], this.moves.length);
        const rule = await this.#answerSaved();
        if (rule !== "late") return rule;
        // A move that waited out a dead connection is late too, and that says nothing about the clock.
        const now = this.#ticksIn(this.#clock.elapsedMs + this.#behindMs);
        if (now - at < this.#ticksIn(3 * LATE_STEP_MS)) this.#behindMs += LATE_STEP_MS;
        at = this.#ticksIn(this.#clock.elapsedMs + this.#behindMs);
      }
      return "not_playing";
    });
  }

  /** @param {Move[]} moves */
  adopt(moves) {
    this.#seen = this.#saved.head?.seen ?? this.#seen;
    this.moves = moves.slice(0, this.#seen?.length ?? 0);
  }

  finish() {
    return {
      score: this.score,
      durationMs: Math.floor((this.tick * 1000) / this.#rules.manifest.ticks_per_s),
    };
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    this.#waiting++;
    const done = this.#queue.then(work).finally(() => {
      this.#waiting--;
      this.#onChange();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Gives the rule that the saved log's last move broke, or null. @returns {Promise<string | null>} */
  async #answerSaved() {
    for (let conflicts = 0; this.#isWanted();) {
      const moves = this.#saved.moves;
      this.adopt(moves);
      if (this.#seen?.length === moves.length) return null;
      const answer = await this.#send(moves);
      if (answer?.reason === "too_early") await sleep(answer.retry_after_ms);
      else if (answer?.reason !== "conflict") return answer ? this.#take(moves, answer) : "not_playing";
      // Another tab's move came first, and that tab saves its log again as it hears so.
      else if (++conflicts < MOST_CONFLICTS) await sleep(RETRY_MS);
      else this.#saved.update({ lost: "elsewhere" });
    }
    return "not_playing";
  }

  /** @param {Move[]} moves */
  async #send(moves) {
    const body = { ticket: this.#saved.head?.ticket, moves };
    const path = `${this.#rules.routes}/moves?wait=${WAIT_S}`;
    const note = (/** @type {string} */ trouble) => {
      this.trouble = trouble;
      this.#onChange();
    };
    const answer = await persist((failures) => postJson(path, body, timeoutMs(failures + 2, moves.length)), {
      onFailure: (error) => note(troubleOf(error)),
      onChecking: () => note(""),
      wanted: () => this.#isWanted(),
    }).catch((error) => {
      if (error.status === 409) return { reason: "conflict" };
      console.error(error);
      return moves.length ? { reason: "illegal_move", rule: "failed" } : { reason: "failed" };
    });
    this.trouble = "";
    return answer;
  }

  /** @param {Move[]} moves @param {any} answer */
  #take(moves, { reason, rule, view, over, score }) {
    if (reason && reason !== "illegal_move") {
      this.#saved.update({ lost: reason });
      return "not_playing";
    }
    // Another tab may have had this answer already, and gone on.
    const stored = this.#saved.moves;
    const isStored = String(stored[moves.length - 1]) === String(moves.at(-1));
    if (reason) {
      if (isStored) this.#saved.saveMoves(moves.slice(0, -1), moves.length - 1);
    } else if ((this.#saved.head?.seen?.length ?? -1) < moves.length) {
      const seen = { view, over, score, length: moves.length };
      this.#saved.saveMoves(isStored ? stored : moves, Math.max(moves.length - 1, 0), { seen });
    }
    this.adopt(this.#saved.moves);
    return rule ?? null;
  }

  #isWanted() {
    const { head } = this.#saved;
    return Boolean(head && !head.lost && !head.verdict);
  }

  /** @param {number} ms */
  #ticksIn(ms) {
    return Math.floor((ms * this.#rules.manifest.ticks_per_s) / 1000);
  }
}
