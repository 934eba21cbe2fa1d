// Plays a page game's log again: to be watched, or unseen for its result.

import { RETRY_MS, pause } from "../retries.js";
import { GameFrame } from "./frame.js";
import { TICKS_PER_S, msOf, stopOf } from "./log.js";

/** @typedef {import("../types.js").Move} Move */
/** @typedef {import("../types.js").Setup} Setup */
/** @typedef {import("./types.js").Source} Source */

const STEP_MS = 20;
const STEPS_PER_S = 1000 / STEP_MS;
/** A longer way is gone at speed, with no sound. */
const MOST_HEARD_TICKS = 6;
const THE_END = Number.MAX_SAFE_INTEGER;

/** A verdict has more fields than its setup. @param {Source} source @param {Setup} fields */
const setupOf = ({ manifest }, fields) =>
  Object.fromEntries(["seed", ...Object.keys(manifest.options)].map((name) => [name, fields[name]]));

/** @param {Source} source @param {Setup} setup @param {Move[]} log @returns {Promise<import("./types.js").Ended>} */
export async function playToTheEnd(source, setup, log) {
  const frame = new GameFrame(source, document.body);
  await frame.ready;
  return new Promise((resolve, reject) => {
    frame.onMessage = (message) => {
      if (message.type === "ended") resolve(message);
      if (message.type === "left") reject(new Error("The game left its page."));
    };
    frame.start("watch", setupOf(source, setup), { log, speed: 0 });
    frame.send({ type: "seek", tick: THE_END });
  }).finally(() => frame.remove());
}

/** The game itself, taken to any position. It cannot go back, so a new frame takes the old one's place for that. */
export class Watching {
  stepMs = STEP_MS;
  stopName = "second";
  /** What a replay shows as its game. @type {import("../types.js").Position & {state: import("./types.js").FrameState}} */
  play;
  #stage;
  #setup;
  #log;
  #onChange;
  #position = 0;
  /** @type {GameFrame | null} */
  #frame = null;
  #isLoading = false;
  /** The tick that the frame was last asked for. */
  #asked = 0;
  #isClosed = false;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {Pick<import("../types.js").Played, "setup" | "moves" | "outcome">} played
   * @param {() => void} onChange
   */
  constructor(stage, { setup, moves, outcome }, onChange) {
    this.#stage = stage;
    this.#setup = setupOf(stage.source, setup);
    this.#log = moves;
    this.#onChange = onChange;
    this.last = Math.floor(outcome.duration_ms / STEP_MS) + 1;
    this.stops = Array.from({ length: Math.ceil(this.last / STEPS_PER_S) }, (_, second) => second * STEPS_PER_S);
    this.play = { moves, tick: 0, over: false, score: null, view: null, state: { frame: "loading" } };
  }

  /** @param {number} position */
  draw = (position) => {
    this.#position = position;
    if (this.#isLoading || this.#isClosed) return;
    const tick = position === this.last ? (stopOf(this.#log)?.[0] ?? THE_END) : Math.floor((position * TICKS_PER_S) / STEPS_PER_S);
    const ticks = tick - this.#asked;
    if (!this.#frame || ticks < 0) return void this.#startAgain();
    this.#asked = tick;
    if (ticks) this.#frame.send(ticks > MOST_HEARD_TICKS ? { type: "seek", tick } : { type: "step", ticks });
  };

  /** The controls wait while the game loads. */
  isWaiting = () => this.#isLoading;

  hasEnded = () => this.play.over && this.#position === this.last;

  elapsedMs = () => msOf(this.play.tick);

  close() {
    this.#isClosed = true;
    this.#frame?.remove();
  }

  async #startAgain() {
    this.#isLoading = true;
    const frame = this.#stage.newFrame();
    const isReady = await frame.ready.then(
      () => true,
      () => pause(RETRY_MS),
    );
    this.#isLoading = false;
    if (this.#isClosed) return frame.remove();
    this.#frame?.remove();
    [this.#frame, this.#asked] = [isReady ? frame : null, 0];
    Object.assign(this.play, { tick: 0, over: false, score: null, state: { frame: isReady ? "running" : "unreachable" } });
    frame.onMessage = (message) => this.#hear(message);
    frame.start("watch", this.#setup, { log: this.#log, speed: 0 });
    frame.reveal(false);
    this.#onChange();
    if (this.#stage.element.isConnected) this.draw(this.#position);
  }

  /** @param {import("./types.js").Message} message */
  #hear(message) {
    if (message.type === "progress") Object.assign(this.play, { tick: message.tick, score: message.score });
    if (message.type === "ended") Object.assign(this.play, { over: true, state: { frame: "running", differs: message.diverged_at !== null } });
    this.#onChange();
  }
}
