// An open game's position in the page, which holds the player's own move before the host has it.

/** @typedef {import("./types.js").Position} Position */

const RETRY_MS = 3000;
/** The page's clock is only near the host's, so the host decides these. */
const RULES_OF_TIME = ["outside_clock", "out_of_order", "overdue"];

/** @param {unknown} one @param {unknown} other */
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Prediction {
  #start;
  #onRebuilt;
  #rebuilds = 0;
  /** Whether `position` can be trusted. It cannot while it is made anew. */
  isCurrent = true;

  /** @param {Position} position @param {() => Promise<Position>} start @param {() => void} onRebuilt */
  constructor(position, start, onRebuilt) {
    this.position = position;
    this.#start = start;
    this.#onRebuilt = onRebuilt;
  }

  /** Gives the rule that the move breaks, if the page can tell. @param {number[]} move */
  propose([tick, ...rest]) {
    const rule = this.isCurrent ? this.position.play([Math.max(tick, this.position.tick), ...rest])?.rule : null;
    return rule && !RULES_OF_TIME.includes(rule) ? rule : null;
  }

  /** @param {number[][]} log */
  isAhead(log) {
    return this.isCurrent && this.position.moves.length > log.length;
  }

  /**
   * Rules have no undo, and a fresh copy of them takes a request. So a move that the host has only timed
   * otherwise stays, for as long as the host's view agrees.
   * @param {number[][]} log @param {{seat: number | null, view: unknown, sending: boolean}} host
   */
  follow(log, { seat, view, sending }) {
    const { position } = this;
    const known = position.moves.length;
    const holdsLog = position.moves.slice(0, log.length).every((move, index) => same(move.slice(1), log[index].slice(1)));
    if (this.isCurrent && holdsLog && known > log.length && sending) return;
    const followed =
      this.isCurrent &&
      holdsLog &&
      known <= log.length &&
      log.slice(known).every(([tick, ...rest]) => !position.play([Math.max(tick, position.tick), ...rest]));
    const agrees = followed && (same(position.moves, log) || (view !== null && same(position.view(seat), view)));
    if (!agrees) this.#rebuild(log);
  }

  /** @param {number[][]} log */
  async #rebuild(log) {
    const number = ++this.#rebuilds;
    this.isCurrent = false;
    const fresh = await this.#start().catch(() => null);
    if (number !== this.#rebuilds) return;
    if (!fresh) return void setTimeout(() => number === this.#rebuilds && this.#rebuild(log), RETRY_MS);
    log.forEach((move) => fresh.play(move));
    [this.position, this.isCurrent] = [fresh, true];
    this.#onRebuilt();
  }
}
