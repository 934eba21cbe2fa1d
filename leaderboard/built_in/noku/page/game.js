// Noku, as the SDK plays and replays it.

import { NOKU, NokuRound, replay } from "../../../rules/index.js";
import { playerName } from "../../../static/ui/player.js";
import { Arena } from "./arena.js";
import { playUntil, roundAt } from "./stepping.js";
import { LEVEL_NAMES } from "./wording.js";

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

/** @param {import("../../../static/sdk/types.js").Played} played */
function picture({ setup, moves, players }) {
  const { level, seed } = /** @type {any} */ (setup);
  const start = () => roundAt({ level, seed, moves }, 0);
  const caption = `Replay · ${/** @type {Record<string, string>} */ (LEVEL_NAMES)[level]}`;
  const arena = new Arena({ name: playerName(players[0]), caption, onPick: null });
  let round = start();

  /** @param {number} step */
  function draw(step) {
    if (step < round.step) round = start();
    const flips = playUntil(round, moves, step).filter((flip) => flip.step === step - 1);
    arena.draw(round, flips, step * NOKU.stepMs);
  }

  const stops = playUntil(start(), moves, NOKU.steps).map(({ step }) => step + 1);
  return { element: arena.element, last: NOKU.steps, stepMs: NOKU.stepMs, stops, draw };
}

/** @type {import("../../../static/sdk/types.js").SoloGame} */
export const GAME = {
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
  moveName: "flip",
  judge: (setup, moves) => replay(/** @type {any} */ ({ game: NOKU.game, ...setup, moves })),
  replay: picture,
  start: async (setup) => new Runner(setup),
  ticksAhead: 1,
};
