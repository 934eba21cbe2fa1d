// A session with its log, and with the verifier's answers.

/** @typedef {import("./index.js").Answer} Answer */
/** @typedef {import("./index.js").IllegalMove} IllegalMove */
/** @typedef {import("./index.js").Move} Move */

const MAX_RULE_CHARACTERS = 64;
const COMPLAINTS = new Map([
  ["bad_shape", "is empty or too long, or has a number that is too large"],
  ["outside_clock", "is outside the game's clock"],
  ["out_of_order", "is earlier than the move before"],
  ["game_over", "comes after the end of the game"],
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
    const rule = this.#session.play(given);
    if (rule) return this.#illegal([...rule].slice(0, MAX_RULE_CHARACTERS).join(""));
    this.moves.push(logged);
    return null;
  }

  /** @param {number} tick */
  advanceTo(tick) {
    this.#session.advanceTo(Math.floor(tick));
  }

  /** @param {import("./index.js").Log} log @param {number} tick */
  follow(log, tick) {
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

  view() {
    return JSON.parse(this.viewJson() || "null");
  }

  /** Empty for a game without `view`. */
  viewJson() {
    return this.#session.view();
  }

  /** @returns {Answer} */
  finish() {
    this.advanceTo(Infinity);
    const { rules, manifest } = this.#session;
    const score = this.score();
    if (score === null) return reject(this.#illegal("unfinished"));
    /** @type {import("./index.js").Outcome} */
    const outcome = {
      score,
      opponent_score: 0,
      result: "win",
      ending: this.over ? "over" : rules.tick ? "clock" : "stopped",
      duration_ms: Math.floor((this.tick * 1000) / manifest.ticks_per_s),
      badges: [],
      board: this.#session.view(),
    };
    return { verdict: "accept", score, outcome, signals: {} };
  }

  /** @param {string} rule @returns {IllegalMove} */
  #illegal(rule, complaint = COMPLAINTS.get(rule) ?? "breaks a rule of the game") {
    const move = this.moves.length;
    return { move, rule, detail: `Move ${move} ${complaint}.`, board: this.#session.view() };
  }
}
