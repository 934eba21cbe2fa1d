// The host's log of a duel, with the player's own last flip on top of it until the host has answered.

import { duelAfter } from "./view.js";

/** @typedef {import("../../../rules/duel/duel.js").Flip} Flip */

export class Prediction {
  #seed;
  #seat;
  /** @type {number[][]} */
  #moves = [];
  /** @type {{index: number, step: number, tile: number} | null} */
  #unanswered = null;

  /**
   * @param {number} seed
   * @param {number} seat
   */
  constructor(seed, seat) {
    this.#seed = seed;
    this.#seat = seat;
    this.duel = duelAfter(seed, []);
  }

  get waiting() {
    return this.#unanswered !== null;
  }

  /**
   * Shows a flip before the host has it. Gives the flips that are news.
   * @param {number} step
   * @param {number} tile
   */
  propose(step, tile) {
    this.#unanswered = { index: this.#ownFlips, step, tile };
    return this.#rebuild();
  }

  /** @param {number[][]} moves */
  confirm(moves) {
    this.#moves = moves;
    if (this.#unanswered && this.#ownFlips > this.#unanswered.index) this.#unanswered = null;
    return this.#rebuild();
  }

  withdraw() {
    this.#unanswered = null;
    return this.#rebuild();
  }

  get #ownFlips() {
    return this.#moves.filter(([, side]) => side === this.#seat).length;
  }

  /** Gives the flips that have appeared, and any that was on show and has gone. */
  #rebuild() {
    const before = this.duel.flips;
    this.duel = duelAfter(this.#seed, this.#moves);
    if (this.#unanswered) {
      const { step, tile } = this.#unanswered;
      this.duel.play([Math.max(step, this.duel.firstFreeStep(this.#seat)), this.#seat, tile]);
    }
    return { appeared: beyond(this.duel.flips, before), lost: beyond(before, this.duel.flips).at(0) };
  }
}

/**
 * Each side's flips past as many as it has among `others`. The host may move a flip by a step, which is no news.
 * @param {Flip[]} flips
 * @param {Flip[]} others
 */
function beyond(flips, others) {
  const known = [0, 1].map((seat) => others.filter(({ side }) => side === seat).length);
  return flips.filter(({ side }) => known[side]-- <= 0);
}
