// A match between two seats: whose turn it is, what each may see, and how it ends.

import { Round } from "./round.js";
import { asJson, BadRules, described } from "./session.js";

/** @typedef {import("./index.js").Move} Move */
/** @typedef {import("./index.js").Seat} Seat */
/** @typedef {import("./session.js").Session} Session */
/** @typedef {Omit<Session, "rules"> & {rules: import("./index.js").MatchRules}} WithMatchRules */

/** @type {readonly Seat[]} */
export const SEATS = [0, 1];

const { isArray } = Array;
const { isSafeInteger } = Number;

/** The seats that owe a move in a match that is not over, in order. @param {unknown} given What `turn` gave. */
export function readTurn(given) {
  const seats = isArray(given) ? SEATS.filter((seat) => given.includes(seat)) : [];
  if (seats.length > 0 && seats.length === /** @type {unknown[]} */ (given).length) return seats;
  const shown = isArray(given) && given.length < 4 ? `[${given.map(described).join(", ")}]` : described(given);
  throw new BadRules(`\`turn\` gave ${shown} in a match that is not over, and must give [0], [1] or [0, 1]`);
}

/** Above 0 where seat 0 has the better score, and 0 for a draw. @param {number[]} scores @param {"high" | "low"} best */
export const leadOf = ([first, second], best) => (best === "low" ? second - first : first - second);

export class Match extends Round {
  #session;
  /** @type {Seat[]} */
  #turn = [];
  /** @type {Seat | null} */
  #resigned = null;
  /** @type {{scores: number[], views: string[]} | null} The last view is a watcher's. */
  #seen = null;

  /** @param {Session} session @param {typeof globalThis} realm */
  constructor(session, realm) {
    super(session, realm);
    this.#session = /** @type {WithMatchRules} */ (/** @type {unknown} */ (session));
    this.#settle();
  }

  get turn() {
    return [...this.#turn];
  }

  get over() {
    return this.#session.over || this.#resigned !== null;
  }

  get listsMoves() {
    return Boolean(this.#session.rules.moves);
  }

  /** @param {Move} move */
  attempt(move) {
    const session = this.#session;
    const [tick, seat] = /** @type {[number, Seat]} */ (move);
    const foul = SEATS.includes(seat) ? session.foulOf(move) : "bad_shape";
    if (foul) return foul;
    if (this.over) return "game_over";
    if (this.msOf(tick) >= this.#dueMs) return "overdue";
    if (move.length === 2) {
      [session.ticks, this.#resigned, this.#turn] = [tick, seat, []];
      return "";
    }
    const rule = this.#turn.includes(seat) ? session.apply(move) : "out_of_turn";
    if (!rule) this.#settle();
    return rule;
  }

  /** @param {Seat} seat @returns {number} */
  score(seat = 0) {
    if (this.#seen) return this.#seen.scores[seat];
    const session = this.#session;
    const score = session.ask("score", (state) => session.rules.score(state, seat));
    if (isSafeInteger(score)) return score + 0;
    throw new BadRules(`\`score\` gave ${described(score)} for seat ${seat}, and must always give a whole number`);
  }

  /** @param {Seat | null} seat @returns {string} */
  viewJson(seat = null) {
    if (this.#seen) return this.#seen.views[seat ?? 2];
    const { view } = this.#session.rules;
    return view ? this.#session.ask("view", (state) => asJson(view(state, seat))) : "";
  }

  /** @param {Seat} seat @returns {number[][]} */
  legalMoves(seat) {
    const { moves } = this.#session.rules;
    if (!moves || !this.#turn.includes(seat)) return [];
    const listed = this.#session.ask("moves", (state) => moves(state, seat));
    if (isArray(listed) && listed.every((move) => isArray(move) && move.length > 0 && move.every(isSafeInteger))) {
      return Array.from(listed, (move) => [...move]);
    }
    throw new BadRules("`moves` gave something other than lists of one or more whole numbers, such as [[3], [4]]");
  }

  /** How the match ends if nobody moves again. @returns {import("./index.js").Outcome} */
  outcome() {
    const scores = SEATS.map((seat) => this.score(seat));
    const { ending, lead, endMs } = this.#end(leadOf(scores, this.#session.manifest.best));
    return {
      score: scores[0],
      opponent_score: scores[1],
      result: lead > 0 ? "win" : lead < 0 ? "loss" : "draw",
      ending,
      duration_ms: endMs,
      badges: [],
      board: this.viewJson(),
    };
  }

  /** @returns {import("./index.js").Answer} */
  finish() {
    const outcome = this.outcome();
    return { verdict: "accept", score: outcome.score, outcome, signals: {} };
  }

  look() {
    const outcome = this.outcome();
    const views = SEATS.map((seat) => this.viewJson(seat));
    return { over: this.over, score: outcome.score, view: outcome.board, match: { turn: this.turn, views, outcome } };
  }

  get #dueMs() {
    return this.msOf(this.tick) + this.#session.manifest.turn_ms;
  }

  /** @param {number} lead By the scores. */
  #end(lead) {
    const { clock_ms } = this.#session.manifest;
    const against = (/** @type {Seat} */ seat) => (seat === 0 ? -1 : 1);
    if (this.#resigned !== null) return { ending: "resigned", lead: against(this.#resigned), endMs: this.msOf(this.tick) };
    if (this.over) return { ending: "over", lead, endMs: this.msOf(this.tick) };
    if (clock_ms < this.#dueMs) return { ending: "clock", lead, endMs: clock_ms };
    return { ending: "timeout", lead: this.#turn.length > 1 ? 0 : against(this.#turn[0]), endMs: this.#dueMs };
  }

  /** As in a hidden round, every view and score of a hidden match is worked out once for each position. */
  #settle() {
    const session = this.#session;
    this.#turn = session.over ? [] : readTurn(session.ask("turn", session.rules.turn));
    if (!session.manifest.hidden) return;
    this.#seen = null;
    this.#seen = { scores: SEATS.map((seat) => this.score(seat)), views: [...SEATS, null].map((seat) => this.viewJson(seat)) };
  }
}
