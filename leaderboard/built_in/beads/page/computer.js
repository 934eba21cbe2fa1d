// Beads against the computer: its rules in the shape of the runner's match, and the worker that thinks.

import { BeadsMatch } from "../../../rules/index.js";
import { thinker } from "../../../static/sdk/live/index.js";

/** @type {["player", "opponent"]} */
const SIDES = ["player", "opponent"];

class Position {
  state = new BeadsMatch();
  listsMoves = false;
  /** @type {{seat: number, atMs: number} | null} */
  #resigned = null;

  get moves() {
    return this.state.moves;
  }

  get tick() {
    return this.state.lastMoveMs;
  }

  get over() {
    return this.#resigned !== null || this.state.stuck;
  }

  get turn() {
    return this.over ? [] : [SIDES.indexOf(this.state.turn)];
  }

  /** Beads' own log has no seats, and no two moves in one millisecond. @param {number[]} move */
  play([ms, seat, ...path]) {
    if (path.length) return this.state.play([Math.max(ms, this.tick + 1), ...path]);
    this.#resigned = { seat, atMs: ms };
    return null;
  }

  view() {
    return null;
  }

  legalMoves() {
    return [];
  }

  /** @param {number} seat */
  score(seat) {
    return this.state.tally(SIDES[seat]).liveScore;
  }

  /** @returns {import("../../../static/sdk/live/types.js").Outcome} */
  outcome() {
    if (!this.#resigned) return this.state.outcome();
    const { seat: loser, atMs } = this.#resigned;
    const result = loser ? "win" : "loss";
    return { ...this.state.outcome(), score: loser, opponent_score: 1 - loser, result, ending: "resigned", duration_ms: atMs };
  }
}

/** @type {import("../../../static/sdk/live/types.js").Computer} */
export const COMPUTER = {
  start: async () => new Position(),
  thinker: (signal) => thinker(new URL("computer-worker.js", import.meta.url), {}, signal),
};
