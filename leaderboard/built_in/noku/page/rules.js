// Noku's rules, in the shape that the SDK plays.

import { NOKU, NokuRound } from "../../../rules/index.js";

/** @typedef {import("../../../static/sdk/types.js").Move} Move */

class Runner {
  /** @type {Move[]} */
  moves = [];
  /** Only the clock ends a round. */
  over = false;
  /** The flips of both sides gather in `flips` until a drawing takes them. */
  state;
  /** The tile that the next step flips. @type {number | null} */
  #clicked = null;

  /** @param {any} setup */
  constructor(setup) {
    this.state = { round: new NokuRound(setup), flips: /** @type {object[]} */ ([]) };
  }

  get tick() {
    return this.state.round.step;
  }

  /** @param {Move} move */
  play([step, tile]) {
    this.advanceTo(step);
    const refusal = this.#clicked === null ? this.state.round.refusal(tile) : { rule: "step_taken" };
    if (refusal) return refusal;
    this.#clicked = tile;
    this.moves.push([step, tile]);
    return null;
  }

  /** @param {number} step */
  advanceTo(step) {
    const { round, flips } = this.state;
    while (round.step < step && !round.over) {
      flips.push(...round.advance(this.#clicked));
      this.#clicked = null;
    }
  }

  /** @param {Move[]} log */
  follow(log) {
    log.slice(this.moves.length).forEach((move) => this.play(move));
    return null;
  }

  score() {
    return this.state.round.score;
  }

  view() {
    return this.state.round.board;
  }

  finish() {
    this.advanceTo(NOKU.steps);
    return { score: this.score(), outcome: this.state.round.outcome() };
  }
}

/** @type {import("../../../static/sdk/types.js").Rules} */
export const RULES = {
  manifest: {
    name: NOKU.game,
    title: "Noku",
    best: "high",
    unit: "tiles",
    ticks_per_s: 1000 / NOKU.stepMs,
    clock_ms: NOKU.clockMs,
    real_time: true,
    options: { level: [...NOKU.levels] },
    hidden: false,
  },
  routes: "/api/noku",
  start: async (setup) => new Runner(setup),
  ticksAhead: 1,
  movesWord: "flips",
};
