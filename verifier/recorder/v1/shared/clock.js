// The game's time: its clocks, timers and frames, and the moment at which each load lands.
//
// A tick is made of steps, and each `yield` ends one. The host runs all promises between two steps, as a browser
// does between two tasks. Where a step yields a promise, the host waits for it while the game's time stands still.

import { TICKS_PER_S } from "./log.js";
import { define, nothing, win } from "./patch.js";
import { attempt, count, watch } from "./watch.js";

/** @typedef {Generator<Promise<unknown> | void, void, void>} Steps */
/** @typedef {{id: number, dueMs: number, run: () => void, depth: number, everyMs?: number}} Timer */

/** As in browsers, a timer that is nested this deeply waits for at least so long. */
const NESTED = { depth: 5, leastMs: 4 };
/** A loop that waits for the clock would never end. So after this many reads in one tick, each read takes time. */
const BUSY = { reads: 2000, ms: 1 / 64 };

let [nowMs, reads, depth, lastId] = [0, 0, 0, 0];
/** The latest comes first. @type {Timer[]} */
const queue = [];
/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Map<number, (time: number) => void>} */
const frames = new Map();
/** @type {(() => Steps)[]} */
const loads = [];

export const now = () => nowMs;

/** The clock as the game reads it. */
export const readClock = () => (++reads > BUSY.reads ? (nowMs += BUSY.ms) : nowMs);

/** @param {Timer} timer @param {number} delayMs */
function schedule(timer, delayMs) {
  timer.depth = depth + 1;
  timer.dueMs = nowMs + Math.max(delayMs, depth > NESTED.depth ? NESTED.leastMs : 0);
  let [low, high] = [0, queue.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (queue[middle].dueMs > timer.dueMs) low = middle + 1;
    else high = middle;
  }
  queue.splice(low, 0, timer);
}

/** @param {number} delayMs @param {() => void} run @param {number} [everyMs] */
export function after(delayMs, run, everyMs) {
  const timer = { id: ++lastId, dueMs: 0, run, depth: 0, everyMs };
  timers.set(timer.id, timer);
  schedule(timer, delayMs || 0);
  return timer.id;
}

/** @param {unknown} id */
export const cancel = (id) => void timers.delete(Number(id));

/** Takes these steps in the next tick, after those that were asked for before. @param {() => Steps} steps */
export const nextTick = (steps) => void loads.push(steps);

/** Calls the game in the next tick, which waits for the browser's `work`. @param {() => void} land @param {Promise<unknown>} [work] */
export function soon(land, work) {
  const done = work?.then(nothing, nothing);
  nextTick(function* () {
    if (done) yield done;
    yield attempt(land);
  });
}

/** A promise that settles as `work` does, but in the next tick. @param {unknown} [work] @returns {Promise<any>} */
export function later(work) {
  return new Promise((resolve, reject) => {
    let land = nothing;
    const settled = Promise.resolve(work).then(
      (value) => (land = () => resolve(value)),
      (error) => (land = () => reject(error)),
    );
    soon(() => land(), settled);
  });
}

/** @returns {Steps} */
export function* landLoads() {
  for (const steps of loads.splice(0)) yield* steps();
}

/** The timers that are due, and then the frame. @returns {Steps} */
export function* passTime() {
  const frameMs = ((watch.tick + 1) * 1000) / TICKS_PER_S;
  while (queue.length > 0 && queue[queue.length - 1].dueMs <= frameMs) {
    const timer = /** @type {Timer} */ (queue.pop());
    if (!timers.has(timer.id)) continue;
    [nowMs, depth] = [Math.max(nowMs, timer.dueMs), timer.depth];
    attempt(timer.run);
    if (timer.everyMs === undefined) timers.delete(timer.id);
    else schedule(timer, timer.everyMs);
    yield;
  }
  [nowMs, reads, depth] = [Math.max(nowMs, frameMs), 0, 0];
  for (const [id, draw] of [...frames]) if (frames.delete(id)) yield attempt(() => draw(frameMs));
  count(lastId);
}

export function ownClock() {
  const evaluate = win.eval;
  /** @param {any} handler @param {unknown[]} given */
  const callOf = (handler, given) => () => (typeof handler === "function" ? handler.apply(win, given) : evaluate(`${handler}`));
  define(win, {
    setTimeout: (handler, delay, ...given) => after(delay | 0, callOf(handler, given)),
    setInterval: (handler, delay, ...given) => after(delay | 0, callOf(handler, given), delay | 0),
    clearTimeout: cancel,
    clearInterval: cancel,
    requestAnimationFrame: (draw) => (frames.set(++lastId, draw), lastId),
    cancelAnimationFrame: (id) => void frames.delete(id),
    requestIdleCallback: (run) => after(NESTED.leastMs, () => run({ didTimeout: false, timeRemaining: () => 10 - (reads += 10) / 100 })),
    cancelIdleCallback: cancel,
    queueMicrotask: (run) => void Promise.resolve().then(() => attempt(run)),
  });
  define(win, { webkitRequestAnimationFrame: win.requestAnimationFrame, webkitCancelAnimationFrame: win.cancelAnimationFrame });
  define(win.Event.prototype, {
    get timeStamp() {
      return nowMs;
    },
  });
  define(win.AbortSignal, {
    timeout(delay) {
      const controller = new win.AbortController();
      after(delay, () => controller.abort());
      return controller.signal;
    },
  });
}
