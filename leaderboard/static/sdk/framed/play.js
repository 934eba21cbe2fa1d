// A round that plays itself in a frame. It has one only while the page shows it, and is its log at other times.
//
// A ranked round keeps to the clock whatever happens to its frame: a new frame replays the log, and then runs the
// ticks that were missed, with no input. So no hidden tab or reload gives the player time.

import { RETRY_MS, pause } from "../retries.js";
import { STOP, TICKS_PER_S, msOf, stopOf, ticksOf } from "./log.js";
import { playToTheEnd } from "./watching.js";

/** @typedef {import("../types.js").Move} Move */
/** @typedef {import("../types.js").Play} Play */
/** @typedef {import("./types.js").FrameState} FrameState */
/** @typedef {import("./types.js").Progress} Progress */

const CLOCK_TOLERANCE_MS = 250;

/** @implements {Play} */
export class FramedPlay {
  /** @type {Move[]} */
  moves = [];
  tick = 0;
  /** @type {number | null} */
  score = null;
  /** @type {FrameState} */
  state = { frame: "none" };
  view = null;
  busy = false;
  #stage;
  #setup;
  #clock;
  #owner;
  #storage;
  /** @type {import("./frame.js").GameFrame | null} */
  #frame = null;
  /** @type {import("../types.js").Result | null} */
  #result = null;
  /** The uptime at which the frame takes tick 0 to have begun, or null until it has started. @type {number | null} */
  #zero = null;
  /** Whether `score` is that of `tick`, which it is not while a saved log is played again. */
  #knowsScore = false;
  /** It waits for the result that follows it, so that a log which has ended always has one. @type {Progress | null} */
  #lastProgress = null;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {import("../types.js").Setup} setup
   * @param {import("../types.js").PlayOwner} owner
   * @param {import("./own-storage.js").OwnStorage | null} storage
   */
  constructor(stage, setup, owner, storage) {
    this.#stage = stage;
    this.#setup = setup;
    this.#clock = owner.clock;
    this.#owner = owner;
    this.#storage = storage;
  }

  get over() {
    return this.#result !== null;
  }

  /** A frame ends its round by itself, and practice stands still in a hidden tab. */
  get elapsedMs() {
    return this.#zero === null ? undefined : msOf(this.tick);
  }

  /** @param {boolean} isShown */
  show(isShown) {
    if (isShown && !this.#frame && !stopOf(this.moves)) this.#loadFrame();
    // Practice cannot be taken up again.
    if (!isShown && !this.#owner.onMoves) this.finish();
    if (!isShown) this.#dropFrame();
  }

  advanceTo() {
    const { elapsedMs } = this.#clock;
    const zero = performance.now() - elapsedMs;
    if (this.state.frame === "waiting" && elapsedMs >= 0) this.#start(zero);
    if (!this.#owner.onMoves || this.#zero === null || Math.abs(zero - this.#zero) < CLOCK_TOLERANCE_MS) return;
    this.#zero = zero;
    this.#frame?.send({ type: "clock", elapsed_ms: elapsedMs });
  }

  play() {
    return "not_playing";
  }

  /** @param {Move[]} moves */
  adopt(moves) {
    if (moves.length === this.moves.length && String(moves.at(-1)) === String(this.moves.at(-1))) return;
    this.#dropFrame();
    [this.moves, this.tick, this.score, this.#result] = [moves, ticksOf(moves), null, null];
    this.#settle();
  }

  finish() {
    if (!stopOf(this.moves)) this.#stop();
    return this.#result ?? { score: null, durationMs: msOf(this.tick) };
  }

  async #loadFrame() {
    const frame = (this.#frame = this.#stage.newFrame());
    if (this.state.frame !== "unreachable") this.state = { frame: "loading" };
    const isReady = await frame.ready.then(
      () => true,
      () => pause(RETRY_MS),
    );
    if (frame !== this.#frame) return;
    if (!isReady) this.#frame = null;
    this.state = { frame: isReady ? "waiting" : "unreachable" };
    this.#owner.onChange();
  }

  /** @param {number} zero */
  #start(zero) {
    const frame = /** @type {import("./frame.js").GameFrame} */ (this.#frame);
    const { elapsedMs } = this.#clock;
    frame.onMessage = (message) => this.#hear(message);
    if (this.#owner.onMoves) frame.start("ranked", this.#setup, { log: this.moves, elapsed_ms: elapsedMs });
    else frame.start("practice", this.#setup, { storage: this.#storage?.get() ?? {} });
    frame.reveal(true);
    this.#zero = zero;
    this.state = { frame: this.#owner.onMoves && elapsedMs > 1000 ? "catching up" : "running" };
  }

  /** @param {import("./types.js").Message} message */
  #hear(message) {
    if (message.type === "storage") this.#storage?.set(message.storage);
    else if (message.type === "error") this.state = { ...this.state, error: message.text };
    else if (message.type === "left") this.#onLeft();
    else if (this.over) return;
    else if (message.type === "progress" && stopOf(message.moves)) this.#lastProgress = message;
    else if (message.type === "progress") this.#onProgress(message);
    else if (message.type === "ended" && this.#lastProgress) {
      this.#onProgress(this.#lastProgress);
      this.#onEnd(message.outcome);
    } else if (message.type === "ended") this.finish();
    this.#owner.onChange();
  }

  /** @param {Progress} progress */
  #onProgress({ tick, score, stats, moves, behind }) {
    this.#knowsScore = tick >= this.tick;
    if (this.#knowsScore) [this.tick, this.score] = [tick, score];
    this.state = { ...this.state, stats, frame: behind > TICKS_PER_S ? "catching up" : "running" };
    this.#append(moves);
  }

  /** @param {import("./types.js").Ended["outcome"]} outcome */
  #onEnd(outcome) {
    // A log that does not play again here is still posted, since only the verifier can say that it does not count.
    const otherwise = this.#owner.onMoves && this.#stage.source.manifest.best === "high" ? (this.score ?? 0) : null;
    this.#result = { score: outcome?.score ?? otherwise, durationMs: outcome?.duration_ms ?? msOf(this.tick) };
    this.score = this.#result.score;
    if (this.state.frame === "catching up") this.state = { ...this.state, frame: "running" };
  }

  /** The game has reloaded itself, as many do for "Play again". */
  #onLeft() {
    this.finish();
    this.#dropFrame();
    this.state = { frame: "left" };
  }

  /** Ends the log where the frame was last heard of. */
  #stop() {
    const score = this.#knowsScore && this.#stage.source.manifest.best === "high" ? this.score : null;
    const tick = this.#knowsScore ? this.tick : ticksOf(this.moves);
    this.#dropFrame();
    this.#append([score === null ? [tick, STOP] : [tick, STOP, score]]);
    this.#settle();
  }

  /** @param {Move[]} moves */
  #append(moves) {
    const from = this.moves.length;
    for (const move of moves) this.moves.push(move);
    if (moves.length) this.#owner.onMoves?.(from);
  }

  /** Finds the result of a log that has ended with no frame to give one. */
  async #settle() {
    const { moves } = this;
    const [tick, , score = null] = stopOf(moves) ?? [];
    if (tick === undefined) return;
    // Where the least wins, a round that was stopped has no score.
    const isKnown = score !== null || this.#stage.source.manifest.best === "low" || !this.#owner.onMoves;
    this.busy = !isKnown;
    if (isKnown) return this.#onEnd(score === null ? null : { score, duration_ms: msOf(tick) });
    let ended;
    while (!(ended = await playToTheEnd(this.#stage.source, this.#setup, moves).catch(() => null))) await pause(RETRY_MS);
    if (moves !== this.moves) return;
    this.busy = false;
    this.#onEnd(ended.outcome);
    this.#owner.onChange();
  }

  #dropFrame() {
    if (!this.#frame) return;
    this.#frame.remove();
    this.#frame = this.#zero = this.#lastProgress = null;
    this.#knowsScore = false;
    this.state = { frame: "none" };
  }
}
