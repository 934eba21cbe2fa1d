// A round against the clock. By itself it is practice.
//
// The tick comes from the time that has passed, never from a count of frames or timers, and every tick that is due
// runs before a move is taken. So a slow frame or a hidden tab cannot part the page from the replay.

import { Shown } from "./shown.js";
import { statusPanel } from "./status-panel.js";
import { formatStats } from "./wording.js";

/** @typedef {import("./types.js").SoloGame} SoloGame */
/** @typedef {import("./types.js").Play} Play */
/** @typedef {import("./index.js").Status} Status */

export class Round extends Shown {
  /** @type {"ranked" | "practice"} */
  kind = "practice";
  /** Set as the round ends. @type {import("./types.js").Result | null} */
  result = null;
  /** The start buttons that stand beside it set this. @type {(() => void) | undefined} */
  playAgain;
  #endedAtMs = Infinity;
  #stopAsked = false;
  #halted = false;
  #lastAnnounced = "";
  #timer = 0;
  #frame = 0;

  /**
   * @param {SoloGame} rules
   * @param {import("./types.js").Setup} setup
   * @param {Play} game
   * @param {import("./clock.js").Clock} clock
   */
  constructor(rules, setup, game, clock) {
    super(rules, setup, game);
    this.clock = clock;
  }

  /** @returns {"countdown" | "playing" | "ended"} */
  get phase() {
    if (this.result) return "ended";
    return this.clock.elapsedMs < 0 ? "countdown" : "playing";
  }

  get final() {
    return this.result !== null;
  }

  /** Whether it is known that all of its moves count. */
  get isConfirmed() {
    return true;
  }

  get stats() {
    return this.verdict?.stats ?? this.result?.stats ?? null;
  }

  get elapsedMs() {
    const { result } = this;
    return Math.min(
      result && result.score !== null ? result.durationMs : this.#playedMs,
      this.rules.manifest.clock_ms,
    );
  }

  /** Whether it is played in this page, where the player sees it. */
  get isShown() {
    return !this.#halted;
  }

  get #playedMs() {
    return Math.min(this.clock.elapsedMs, this.#endedAtMs);
  }

  get leftMs() {
    return this.rules.manifest.clock_ms - Math.max(this.elapsedMs, 0);
  }

  /** @returns {Status} */
  get status() {
    const stats = formatStats(this.rules.manifest, this.stats);
    const text = this.result ? `${stats && `${stats}. `}That was practice, which is not ranked.` : "";
    return { stage: "unranked", text, tone: "" };
  }

  /** @param {number | readonly number[] | null | undefined} move */
  async play(move) {
    if (move === undefined || move === null || this.#halted) return "not_playing";
    this.step();
    const tick = this.tickAt(this.clock.elapsedMs);
    if (this.result || this.#stopAsked || tick < 0) return "not_playing";
    const rule = this.playAt([Math.max(tick, this.game.tick), ...[move].flat()]);
    this.step(true);
    return rule;
  }

  end() {
    this.#stopAsked = true;
    this.step();
  }

  /** @param {(round: any) => void} listener */
  onChange(listener) {
    this.step();
    const stop = super.onChange(listener);
    this.#comeBack();
    return stop;
  }

  leave() {
    this.listeners.clear();
    this.halt();
    this.game.show?.(false);
  }

  panel() {
    return this.isolated(statusPanel(this));
  }

  /** Brings the game to the present, and tells the listeners if that has changed anything. */
  step(changed = false) {
    this.game.show?.(this.isShown);
    if (!this.result && !this.game.busy) {
      const elapsedMs = this.runTo();
      if (this.hasEnded(elapsedMs) || this.#stopAsked) this.finish();
    }
    const now = [
      this.game.tick,
      this.phase,
      Math.floor(this.clock.elapsedMs / 1000),
      this.status.text,
      this.rules.frames && this.game.state.frame,
    ].join();
    this.#comeBack();
    if (!changed && now === this.#lastAnnounced) return;
    this.#lastAnnounced = now;
    this.announce();
  }

  /** Runs the ticks that are due, and gives the time that the game then stands at. */
  runTo() {
    const { elapsedMs } = this.clock;
    this.game.advanceTo(this.tickAt(elapsedMs));
    return this.game.elapsedMs ?? elapsedMs;
  }

  /** @param {number} elapsedMs */
  hasEnded(elapsedMs) {
    return this.game.over || elapsedMs >= this.rules.manifest.clock_ms;
  }

  /** @param {import("./types.js").Move} move */
  playAt(move) {
    return this.game.play(move);
  }

  finish() {
    this.#endedAtMs = this.#playedMs;
    this.result = this.game.finish();
  }

  /** Whether anything can still change with time. */
  isAlive() {
    return !this.result;
  }

  halt() {
    this.#halted = true;
    this.#comeBack();
  }

  /** @param {number} elapsedMs */
  tickAt(elapsedMs) {
    return Math.floor((elapsedMs * this.rules.manifest.ticks_per_s) / 1000) + this.rules.ticksAhead;
  }

  /** A hidden tab is given no frames, so a timer runs too. */
  #comeBack() {
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#frame);
    if (this.#halted || !this.isAlive()) return;
    const { elapsedMs } = this.clock;
    this.#timer = setTimeout(
      () => this.step(),
      Math.ceil(1000 * (Math.floor(elapsedMs / 1000) + 1) - elapsedMs),
    );
    if (this.listeners.size && !this.result) this.#frame = requestAnimationFrame(() => this.step());
  }
}
