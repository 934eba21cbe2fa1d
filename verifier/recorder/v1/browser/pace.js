// Runs a round's ticks at the right speed on any display, and as fast as they go where it is behind.

import { muteAudio } from "../shared/audio.js";
import { TICKS_PER_S } from "../shared/log.js";
import { muteMedia } from "../shared/media.js";
import { page } from "../shared/page.js";
import { accessor, document, win } from "../shared/patch.js";
import { report, watch } from "../shared/watch.js";
import { senses } from "./senses.js";

const TICK_MS = 1000 / TICKS_PER_S;
/** A browser runs all promises after each callback of a frame. So each step takes one, and further steps take tasks. */
const STEPS_IN_A_FRAME = 10;
const MUTE_BEHIND_TICKS = 30;
/** A round that need not keep to the wall clock slows down, rather than fall further behind than this. */
const MAX_BEHIND_TICKS = 8;
const HIDDEN_POLL_MS = 250;

const { requestAnimationFrame, setInterval, performance, MessageChannel } = win;
const hidden = accessor(win.Document.prototype, "hidden").get;
export const isHidden = () => Boolean(hidden.call(document));

export class Pace {
  /** The tick to reach. */
  goal = 0;
  /** Whether it keeps to the wall clock whatever happens. */
  isStrict = false;
  /** Whether anything is drawn. A check that has taken its pictures is much faster without. */
  draws = true;
  /** @type {import("../shared/round.js").Round} */
  #round;
  /** @type {() => void} */
  #onTick;
  #speed = 0;
  /** The place in the round, in ticks, at a moment of real time. */
  #mark = { ticks: 0, atMs: 0 };
  /** Keeps a tick from falling due just as a frame begins, where it would land now in one frame and now in the next. */
  #phase = 0;
  #lastFrameMs = 0;
  /** @type {import("../shared/clock.js").Steps | undefined} */
  #steps;
  #isWaiting = false;
  #isPosted = false;
  #isMuted = false;
  #channel = new MessageChannel();

  /** @param {import("../shared/round.js").Round} round @param {() => void} onTick */
  constructor(round, onTick) {
    [this.#round, this.#onTick] = [round, onTick];
    this.#channel.port1.onmessage = () => {
      this.#isPosted = false;
      this.#step();
      this.#goOn();
    };
    requestAnimationFrame(this.#onFrame);
    // A hidden page gets no frames.
    setInterval(() => this.isStrict && performance.now() - this.#lastFrameMs > HIDDEN_POLL_MS && this.runTo(this.#due(performance.now())), HIDDEN_POLL_MS);
  }

  get isBetweenTicks() {
    return !this.#steps;
  }

  /** @param {number} speed @param {number} [elapsedMs] Where the round's clock stands now. */
  play(speed, elapsedMs = this.goal * TICK_MS) {
    [this.#speed, this.#mark] = [speed, { ticks: elapsedMs / TICK_MS, atMs: performance.now() }];
    if (speed === 0) this.#mute(true);
  }

  /** @param {number} tick */
  runTo(tick) {
    this.goal = Math.max(this.goal, Math.floor(tick));
    this.#goOn();
  }

  /** Runs no tick after the one that is under way. */
  halt() {
    this.goal = watch.tick + Number(!this.isBetweenTicks);
    this.play(0);
  }

  /** @param {number} nowMs */
  #due(nowMs) {
    return this.#mark.ticks + ((nowMs - this.#mark.atMs) * this.#speed) / TICK_MS;
  }

  /** @param {number} nowMs */
  #onFrame = (nowMs) => {
    const isInStep = Math.abs(nowMs - this.#lastFrameMs - TICK_MS) < 2;
    this.#lastFrameMs = nowMs;
    requestAnimationFrame(this.#onFrame);
    if (this.#speed === 0) return;
    const most = Math.max(this.goal, watch.tick + MAX_BEHIND_TICKS * this.#speed);
    if (!this.isStrict && (this.#due(nowMs) > most || this.#due(nowMs) < this.goal - 2)) this.play(this.#speed, Math.min(most, Math.max(this.#due(nowMs), this.goal)) * TICK_MS);
    const due = this.#due(nowMs);
    if (isInStep && Math.abs(((due - this.#phase) % 1) - 0.5) > 0.4) this.#phase = 0.5 - this.#phase;
    this.goal = Math.max(this.goal, Math.floor(due - this.#phase));
    for (let step = 0; step < STEPS_IN_A_FRAME; step++) requestAnimationFrame(this.#step);
    requestAnimationFrame(this.#goOn);
  };

  get #hasWork() {
    return !this.#isWaiting && (this.#steps || watch.tick < this.goal);
  }

  #goOn = () => {
    if (this.#isPosted || !this.#hasWork) return;
    this.#isPosted = true;
    this.#channel.port2.postMessage(null);
  };

  #step = () => {
    while (this.#hasWork) {
      const next = this.#advance((this.#steps ??= this.#beginTick()));
      if (next.value) {
        this.#isWaiting = true;
        next.value.then(() => ((this.#isWaiting = false), this.#goOn()));
      }
      if (!next.done) return;
      this.#steps = undefined;
      this.#onTick();
      // A game that does nothing in a tick must not keep the page from answering.
      if (watch.tick % TICKS_PER_S === 0) return;
    }
  };

  /** @param {import("../shared/clock.js").Steps} steps */
  #advance(steps) {
    senses.inGame++;
    try {
      return steps.next();
    } catch (error) {
      report(error);
      this.#round.stop();
      return { done: true, value: undefined };
    } finally {
      senses.inGame--;
    }
  }

  #beginTick() {
    const behind = this.goal - watch.tick;
    page.unseen = behind > 1;
    page.undrawn = !this.draws && !page.trust.includes("pixels");
    this.#mute(behind > MUTE_BEHIND_TICKS || isHidden());
    return this.#round.playTick();
  }

  /** @param {boolean} muted */
  #mute(muted) {
    if (muted === this.#isMuted) return;
    this.#isMuted = muted;
    muteAudio(muted);
    muteMedia(muted);
  }
}
