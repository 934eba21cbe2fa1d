// Animations. The browser shows them, and the game hears of their end on its own clock.

import { after, cancel, later, now } from "./clock.js";
import { TICKS_PER_S } from "./log.js";
import { define, document, each, fire, nothing, silence, win, withHandlers, words, wrap } from "./patch.js";
import { styleOf } from "./styles.js";
import { watch } from "./watch.js";

export const CSS_ENDINGS = words("animationend transitionend animationiteration");

const { animate } = win.Element.prototype;

/** The types of event that the game has added a listener for. @type {Set<string>} */
export const heard = new Set();
/** @type {WeakMap<object, Map<string, number>>} */
const lastEndings = new WeakMap();

/**
 * Passes on the end of a CSS animation or transition, which only the browser sees. The element must declare one,
 * and it cannot end again until about that long after.
 * @param {any} element @param {string} type @param {string} name
 */
export function finishInCss(element, type, name) {
  const kind = type.startsWith("animation") ? "animation" : "transition";
  const style = styleOf(element);
  const declared = style(`${kind}-duration`) ?? style(kind) ?? "";
  const times = declared.split(/,(?![^()]*\))/).map((one) => /([\d.]+)(m?)s\b/.exec(one));
  const leastS = Math.min(...times.map((time) => (time ? parseFloat(time[1]) / (time[2] ? 1000 : 1) : Infinity)));
  const names = `${style(kind)} ${style(`${kind}-name`)}`;
  const last = lastEndings.get(element) ?? new Map();
  const isDue = watch.tick - (last.get(type + name) ?? 0) >= leastS * TICKS_PER_S * 0.75;
  const isNamed = kind === "animation" ? names.split(/[\s,]+/).includes(name) : name in element.style || name.startsWith("--");
  if (!isDue || !isNamed) return;
  lastEndings.set(element, last.set(type + name, watch.tick));
  fire(element, type, { [kind === "animation" ? "animationName" : "propertyName"]: name, elapsedTime: leastS }, { bubbles: true });
}

class Animation extends win.EventTarget {
  playState = "paused";
  playbackRate = 1;
  #native;
  #lengthMs;
  #atMs = 0;
  #sinceMs = 0;
  #timer = 0;
  /** @type {(animation: Animation) => void} */
  #resolve = nothing;
  finished = new Promise((resolve) => (this.#resolve = resolve));

  /** @param {any} native @param {any} timing */
  constructor(native, timing) {
    super();
    const { duration = 0, delay = 0, endDelay = 0, iterations = 1 } = Object(timing) === timing ? timing : { duration: timing };
    [this.#native, this.#lengthMs] = [native, delay + duration * iterations + endDelay];
    if (native) silence(native, "finish cancel");
    this.play();
  }

  get ready() {
    return later(this);
  }

  get currentTime() {
    return this.#atMs + (this.playState === "running" ? now() - this.#sinceMs : 0);
  }

  /** @param {string} state @param {number} atMs */
  #become(state, atMs) {
    cancel(this.#timer);
    [this.playState, this.#atMs, this.#sinceMs] = [state, atMs, now()];
  }

  play() {
    this.#native?.play();
    this.#become("running", this.playState === "finished" ? 0 : this.currentTime);
    if (this.#lengthMs < Infinity) this.#timer = after(this.#lengthMs - this.#atMs, () => this.finish());
  }

  pause() {
    this.#native?.pause();
    this.#become("paused", this.currentTime);
  }

  cancel() {
    this.#native?.cancel();
    this.#become("idle", 0);
  }

  finish() {
    if (this.#lengthMs < Infinity) this.#native?.finish();
    this.#become("finished", this.#lengthMs);
    this.#resolve(this);
    fire(this, "finish");
  }
}

export function ownAnimations() {
  withHandlers(Animation, "finish cancel");
  define(Animation.prototype, each("persist commitStyles reverse", () => nothing));
  define(win.Element.prototype, {
    animate(frames, timing) {
      return new Animation(animate?.call(this, frames, timing), timing);
    },
    getAnimations: () => [],
  });
  define(document, {
    getAnimations: () => [],
    timeline: {
      get currentTime() {
        return now();
      },
    },
  });
  wrap(win.EventTarget.prototype, {
    addEventListener(old, type, ...rest) {
      heard.add(type);
      old.call(this ?? win, type, ...rest);
    },
  });
}
