// Noku, as the SDK plays and replays it.

import { NOKU, NokuRound, readRoom, replay } from "../../../rules/index.js";
import { h } from "../../../static/ui/dom.js";
import { playerName } from "../../../static/ui/player.js";
import { Arena } from "./arena.js";
import { LEVEL_NAMES } from "./wording.js";

/** @typedef {import("../../../static/sdk/types.js").Move} Move */

/** A room's code holds both. @param {any} setup @returns {{level: "easy" | "normal" | "hard", seed: number}} */
export const levelAndSeed = (setup) => (setup.room ? readRoom(setup.room) : setup);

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
    this.state = { round: new NokuRound(levelAndSeed(setup)), flips: /** @type {{step: number}[]} */ ([]) };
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
  const caption = `Replay · ${LEVEL_NAMES[levelAndSeed(setup).level]}`;
  const arena = new Arena({ name: playerName(players[0]), caption, onPick: null });
  let runner = new Runner(setup);

  /** Gives the state before that step, with the flips that no drawing has taken. @param {number} step */
  function runTo(step) {
    if (step < runner.tick) runner = new Runner(setup);
    runner.follow(moves.filter(([at]) => at < step));
    runner.advanceTo(step);
    return runner.state;
  }

  /** @param {number} step */
  function draw(step) {
    const { round, flips } = runTo(step);
    arena.draw(round, flips.splice(0).filter((flip) => flip.step === step - 1), step * NOKU.stepMs);
  }

  const end = runTo(NOKU.steps);
  const stops = end.flips.map(({ step }) => step + 1);
  const summary = h("p", { class: "muted small centre" }, `Final score: ${end.round.score} to ${end.round.opponentScore} against the bot.`);
  return { element: arena.element, last: NOKU.steps, stepMs: NOKU.stepMs, stops, draw, summary };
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
  routes: `/api/games/${NOKU.game}`,
  moveName: "flip",
  judge: (setup, moves) => replay(/** @type {any} */ ({ game: NOKU.game, ...setup, moves })),
  replay: picture,
  start: async (setup) => new Runner(setup),
  ticksAhead: 1,
};
