// A game that the page itself plays.

import { RETRY_MS, pause } from "./retries.js";

/** @typedef {import("./types.js").Move} Move */
/** @typedef {import("./types.js").Runner} Runner */
/** @typedef {import("./types.js").Play} Play */

/** @implements {Play} */
export class LocalPlay {
  busy = false;
  #runner;
  #restart;
  #onChange;
  /** @type {Move[]} */
  #wanted = [];

  /**
   * @param {Runner} runner
   * @param {() => Promise<Runner>} restart
   * @param {() => void} onChange Is called when it is no longer busy.
   */
  constructor(runner, restart, onChange) {
    this.#runner = runner;
    this.#restart = restart;
    this.#onChange = onChange;
  }

  get moves() {
    return /** @type {Move[]} */ (this.#runner.moves);
  }

  get tick() {
    return this.#runner.tick;
  }

  get over() {
    return this.#runner.over;
  }

  get state() {
    return this.#runner.state;
  }

  get view() {
    return this.#runner.view();
  }

  get score() {
    return this.#runner.score();
  }

  /** @param {number} tick */
  advanceTo(tick) {
    this.#runner.advanceTo(tick);
  }

  /** @param {Move} move */
  play(move) {
    return this.#runner.play(move)?.rule ?? null;
  }

  /** @param {Move[]} moves */
  adopt(moves) {
    this.#wanted = moves;
    if (this.busy) return;
    const own = this.moves;
    const goesOn = own.every((move, index) => String(move) === String(moves[index]));
    if (goesOn && !(moves[own.length]?.[0] < this.tick)) this.#followWanted();
    else this.#startAgain();
  }

  rewind() {
    this.#wanted = [];
    this.#startAgain();
  }

  finish() {
    const { score, stats, outcome } = this.#runner.finish();
    return { score, stats, durationMs: outcome?.duration_ms ?? 0 };
  }

  #followWanted() {
    this.#runner.follow(this.#wanted, this.#wanted.at(-1)?.[0] ?? 0);
  }

  /** Rules cannot take a move or a tick back, and a fresh copy of them may need the network. */
  async #startAgain() {
    this.busy = true;
    let fresh;
    while (!(fresh = await this.#restart().catch(() => null))) await pause(RETRY_MS);
    this.#runner = fresh;
    this.#followWanted();
    this.busy = false;
    this.#onChange();
  }
}
