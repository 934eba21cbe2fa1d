// A folder's rules, as the search sees them. No state is ever copied: a position is reached by playing up to it.

import { leadOf } from "../runner/match.js";
import { asJson } from "../runner/session.js";

/** @typedef {import("../runner/index.js").Move} Move */
/** @typedef {import("../runner/index.js").Seat} Seat */
/** @typedef {import("../runner/chance.js").Series} Series */

/** @param {() => number} random @returns {Series} */
export const seriesOf = (random) => () => (random() * 2 ** 32) >>> 0;

/** Starting another ends this one, since they share the rules and their chance. */
export class FolderPosition {
  /** Imagined moves take no time. */
  #tick = 0;
  #rules;
  #best;
  #chance;
  #state;

  /**
   * @param {import("../runner/index.js").MatchRules} rules @param {"high" | "low"} best
   * @param {import("../runner/chance.js").Chance} chance @param {import("../runner/index.js").Setup} setup
   */
  constructor(rules, best, chance, setup) {
    this.#rules = rules;
    this.#best = best;
    this.#chance = chance;
    this.#state = rules.start({ ...setup });
  }

  /** How often the rules have called `Math.random`. */
  get drawn() {
    return this.#chance.drawn;
  }

  /** From here on, chance is not the match's own, so that no die can be foreseen. @param {() => number} random */
  withNewChance(random) {
    this.#chance.series = seriesOf(random);
    return this;
  }

  turn() {
    return this.#rules.over(this.#state) ? [] : /** @type {Seat[]} */ (this.#rules.turn(this.#state));
  }

  /** @param {Seat} seat */
  moves(seat) {
    return this.#rules.moves?.(this.#state, seat) ?? [];
  }

  /** Gives whether the move was legal. @param {Seat} seat @param {Move} move */
  play(seat, move, tick = this.#tick) {
    const { drawn } = this;
    const rule = this.#rules.play(this.#state, [(this.#tick = tick), seat, ...move]);
    if (!rule || typeof rule !== "string") return true;
    this.#chance.drawn = drawn;
    return false;
  }

  value() {
    const { score } = this.#rules;
    return Math.sign(leadOf([score(this.#state, 0), score(this.#state, 1)], this.#best));
  }

  /** All that a seat knows of this position, as JSON: its view, and whose turn it is. @param {Seat} seat */
  seenBy(seat) {
    return `[${asJson(this.#rules.view?.(this.#state, seat))},[${this.turn()}]]`;
  }
}
