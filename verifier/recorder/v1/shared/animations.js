// Animations. The browser shows them, and the game hears of their end on its own clock.

import { after, cancel, later, now } from "./clock.js";
import { TICKS_PER_S } from "./log.js";
import { page } from "./page.js";
import { accessor, define, document, each, fire, nothing, silence, win, withHandlers, words, wrap } from "./patch.js";
import { parentOf, styleOf } from "./styles.js";
import { watch } from "./watch.js";

export const CSS_ENDINGS = words("animationend transitionend animationiteration");

const { animate } = win.Element.prototype;

/** An ending may come this much sooner than its CSS says, since a browser's animations have a clock of their own. */
const SLACK = 0.75;
const MAX_PROPERTIES = 8;

/** The endings that the game listens for. @type {Set<string>} */
export const heard = new Set();
/** The first and the last tick in which each element was inserted or had an attribute changed. @type {WeakMap<object, number[]>} */
const changes = new WeakMap();
/** The tick of each element's last ending of each name. @type {WeakMap<object, Map<string, number>>} */
const endings = new WeakMap();

/** @param {object} element */
export function noteChange(element) {
  if (heard.size > 0) changes.set(element, [changes.get(element)?.[0] ?? watch.tick, watch.tick]);
}

const observer = new win.MutationObserver((/** @type {any[]} */ records) => {
  for (const { target, addedNodes, attributeName } of records) {
    // Only a browser keeps that attribute up, so inline-styles.js tells of its changes.
    if (attributeName && attributeName !== "style") noteChange(target);
    addedNodes.forEach(noteChange);
  }
});

/** @param {string} type */
function hear(type) {
  if (!CSS_ENDINGS.includes(type)) return;
  if (heard.size === 0) {
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    changes.set(document.documentElement, [0, 0]);
  }
  heard.add(type);
}

/**
 * The first tick in which this CSS animation or transition could end. The element must declare it, and the page
 * must have changed in a way that could begin it.
 * @param {any} element @param {string} type @param {string} name
 */
export function earliestEnding(element, type, name) {
  const kind = type.startsWith("animation") ? "animation" : "transition";
  const style = styleOf(element);
  const times = (style(`${kind}-duration`) ?? style(kind) ?? "").split(/,(?![^()]*\))/).map((one) => /([\d.]+)(m?)s\b/.exec(one));
  const leastS = Math.min(...times.map((time) => (time ? parseFloat(time[1]) / (time[2] ? 1000 : 1) : Infinity)));
  const past = endings.get(element) ?? new Map();
  const names = `${style(kind)} ${style("animation-name")}`.split(/[\s,]+/);
  if (kind === "animation" ? !names.includes(name) : past.size >= MAX_PROPERTIES && !past.has(type + name)) return Infinity;
  const last = past.get(type + name) ?? 0;
  let began = type === "animationiteration" ? last : Infinity;
  for (let one = element; one; one = parentOf(one)) {
    const [first, latest] = changes.get(one) ?? [];
    if (latest >= last) began = Math.min(began, Math.max(first, last));
  }
  return began + Math.max(leastS * TICKS_PER_S * SLACK, 1);
}

/** Passes on an ending, which only the browser sees. @param {any} element @param {string} type @param {string} name */
export function finishInCss(element, type, name) {
  if (watch.tick < earliestEnding(element, type, name)) return;
  endings.set(element, (endings.get(element) ?? new Map()).set(type + name, watch.tick));
  fire(element, type, { [type.startsWith("animation") ? "animationName" : "propertyName"]: name }, { bubbles: true });
}

/** Watching the page's changes costs time, so it begins only when the game listens for an ending. */
function noticeListeners() {
  wrap(win.EventTarget.prototype, {
    addEventListener(old, type, ...rest) {
      hear(type);
      old.call(this ?? win, type, ...rest);
    },
  });
  for (const type of CSS_ENDINGS) {
    if (page.html.includes(`on${type}`)) hear(type);
    for (const owner of [win, win.Document.prototype, win.HTMLElement.prototype, win.SVGElement.prototype]) {
      const { get, set } = accessor(owner, `on${type}`) ?? accessor(withHandlers({ prototype: {} }, type).prototype, `on${type}`);
      Object.defineProperty(owner, `on${type}`, {
        get,
        set(handler) {
          hear(type);
          set.call(this, handler);
        },
      });
    }
  }
}

class Animation extends win.EventTarget {
  playState = "paused";
  playbackRate = 1;
  /** @type {any} */
  #native;
  /** @type {number} */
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
  noticeListeners();
}
