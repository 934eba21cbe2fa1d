// The least that makes a game without the recorder reach the same scene: the same chance, and a clock that is
// stepped by hand. It shares no code with the recorder, whose effect on the picture is what it is there to show.

// @ts-expect-error: the check's server puts the runner's file here.
import { Chance } from "./chance.js";

const TICK_MS = 1000 / 60;

/**
 * Gives the function that moves the clock.
 * @param {typeof window} inner @param {number} seed
 */
export function takeClock(inner, seed) {
  /** @type {Map<number, {due: number, every: number | null, run: () => void}>} */
  const timers = new Map();
  /** @type {Map<number, FrameRequestCallback>} */
  const frames = new Map();
  const [chance, startedAt] = [new Chance(), Date.now()];
  let [now, lastId] = [0, 0];

  /** @param {boolean} repeats */
  const timer = (repeats) => (/** @type {TimerHandler} */ task, delay = 0, /** @type {unknown[]} */ ...rest) => {
    const every = Math.max(Number(delay) || 0, 4);
    const run = () => (typeof task === "function" ? task(...rest) : inner.eval(task));
    timers.set(++lastId, { due: now + every, every: repeats ? every : null, run });
    return lastId;
  };
  const clear = (/** @type {number} */ id) => timers.delete(id);

  // Under the recorder, keys do not scroll the window.
  inner.addEventListener("scroll", () => inner.scrollTo({ left: 0, top: 0, behavior: "instant" }));
  // Nor do links leave the page.
  inner.addEventListener("click", (event) => /** @type {Element} */ (event.target).closest?.("a[href]:not([href^='#'], [href^='javascript:'])") && event.preventDefault());
  chance.begin(seed);
  inner.Math.random = chance.random;
  inner.performance.now = () => now;
  inner.Date.now = () => Math.floor(startedAt + now);
  Object.assign(inner, {
    Date: new Proxy(inner.Date, { construct: (Real, given) => Reflect.construct(Real, given.length ? given : [Real.now()]) }),
    setTimeout: timer(false),
    setInterval: timer(true),
    clearTimeout: clear,
    clearInterval: clear,
    requestAnimationFrame: (/** @type {FrameRequestCallback} */ draw) => (frames.set(++lastId, draw), lastId),
    cancelAnimationFrame: (/** @type {number} */ id) => frames.delete(id),
    // Nobody is there to close a dialog.
    alert() {},
    confirm: () => true,
    prompt: (/** @type {string} */ _, offered = "") => offered || "Player",
  });

  /** @param {() => void} run */
  async function guarded(run) {
    try {
      run();
    } catch (error) {
      inner.reportError(error);
    }
  }

  async function tick() {
    now += TICK_MS;
    for (const [id, each] of [...timers]) {
      while (timers.has(id) && each.due <= now) {
        if (each.every) each.due += each.every;
        else timers.delete(id);
        await guarded(each.run);
      }
    }
    for (const [id, draw] of [...frames]) if (frames.delete(id)) await guarded(() => draw(now));
  }

  return async (/** @type {number} */ ticks, /** @type {number} */ pause_ms) => {
    for (let left = ticks; left > 0; left--) {
      await tick();
      if (pause_ms) await new Promise((resolve) => setTimeout(resolve, pause_ms));
    }
  };
}
