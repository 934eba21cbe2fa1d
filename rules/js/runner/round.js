// A session with its log, and with the verifier's answers.

/** @typedef {import("./index.js").Answer} Answer */
/** @typedef {import("./index.js").IllegalMove} IllegalMove */
/** @typedef {import("./index.js").Move} Move */

const MAX_RULE_CHARACTERS = 64;
const COMPLAINTS = new Map([
  ["bad_shape", "is too short or too long, or has a number that is out of range"],
  ["outside_clock", "is outside the game's clock"],
  ["out_of_order", "is earlier than the move before"],
  ["game_over", "comes after the end of the game"],
  ["overdue", "comes after the time for a turn had run out"],
  ["out_of_turn", "is from a seat that owes no move"],
  ["unfinished", "is missing: the game is not finished"],
]);

/** @param {IllegalMove} illegal @returns {Answer} */
export const reject = (illegal) => ({ verdict: "reject", score: null, reason: "illegal_move", ...illegal });

export class Round {
  /** @type {Move[]} */
  moves = [];
  #session;
  #realm;

  /** @param {import("./session.js").Session} session @param {typeof globalThis} realm */
  constructor(session, realm) {
    this.#session = session;
    this.#realm = realm;
  }

  get tick() {
    return this.#session.ticks;
  }

  get over() {
    return this.#session.over;
  }

  get ended() {
    return this.over || this.tick >= this.#session.endTick;
  }

  get state() {
    return this.#session.state;
  }

  /** @param {Move} move */
  play(move) {
    if (this.moves.length >= this.#session.manifest.max_moves) {
      return this.#illegal("log_full", "is more than a log may hold");
    }
    // The rules get a copy that they may change, as it will be after JSON, which has no -0.
    const logged = new Array(move.length);
    const given = new this.#realm.Array(move.length);
    for (let index = 0; index < move.length; index++) given[index] = logged[index] = move[index] === 0 ? 0 : move[index];
    const rule = this.attempt(given);
    if (rule) return this.#illegal([...rule].slice(0, MAX_RULE_CHARACTERS).join(""));
    this.moves.push(logged);
    return null;
  }

  /** Gives the rule that a move breaks, or "". It logs nothing. @param {Move} move */
  attempt(move) {
    return this.#session.play(move);
  }

  /** @param {number} tick */
  advanceTo(tick) {
    this.#session.advanceTo(Math.floor(tick));
  }

  /** @param {import("./index.js").Log} log @param {number} tick */
  follow(log, tick = Infinity) {
    while (this.moves.length < log.length && !(log[this.moves.length][0] > tick)) {
      const illegal = this.play(log[this.moves.length]);
      if (illegal) return illegal;
    }
    this.advanceTo(tick);
    return null;
  }

  score() {
    return this.#session.score();
  }

  /** @param {[seat?: import("./index.js").Seat | null]} whose */
  view(...whose) {
    return JSON.parse(this.viewJson(...whose) || "null");
  }

  /** Empty for a game without `view`. @type {(seat?: import("./index.js").Seat | null) => string} */
  viewJson() {
    return this.#session.view();
  }

  /** All that the verifier tells of a position. @returns {object} */
  look() {
    return { over: this.over, score: this.score(), view: this.viewJson() };
  }

  /** @param {number} tick */
  msOf(tick) {
    return Math.floor((tick * 1000) / this.#session.manifest.ticks_per_s);
  }

  /** @returns {Answer} */
  finish() {
    this.advanceTo(Infinity);
    const { rules } = this.#session;
    const score = this.score();
    if (score === null) return reject(this.#illegal("unfinished"));
    /** @type {import("./index.js").Outcome} */
    const outcome = {
      score,
      opponent_score: 0,
      result: "win",
      ending: this.over ? "over" : rules.tick ? "clock" : "stopped",
      duration_ms: this.msOf(this.tick),
      badges: [],
      board: this.#session.view(),
    };
    const stats = this.#session.stats();
    return { verdict: "accept", score, outcome, signals: {}, ...(stats && { stats }) };
  }

  /** @param {string} rule @returns {IllegalMove} */
  #illegal(rule, complaint = COMPLAINTS.get(rule) ?? "breaks a rule of the game") {
    const move = this.moves.length;
    return { move, rule, detail: `Move ${move} ${complaint}.`, board: this.viewJson() };
  }
}
