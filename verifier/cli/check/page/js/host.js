// The page around a game's frame. tab.py calls these exports.

import { takeClock } from "./plain.js";

export { compare } from "./pictures.js";

const frame = document.createElement("iframe");
frame.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";

const round = {
  tick: 0,
  score: null,
  /** @type {string | null} */
  ending: null,
  /** @type {number[][]} */
  log: [],
  /** @type {number[]} */
  hashes: [],
  /** @type {object[]} */
  errors: [],
  calls: [],
  diverged_at: null,
};
let isReady = false;
let failure = "";
let wake = () => {};
/** @type {(ticks: number, pause_ms: number) => Promise<void>} */
let advance;

addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow || round.ending) return;
  if (data.type === "ready") isReady = true;
  if (data.type === "failed") failure = `The game's files did not load: ${data.cause}`;
  if (data.type === "error") round.errors.push({ tick: data.tick, text: data.text });
  if (data.type === "progress") {
    Object.assign(round, { tick: data.tick, score: data.score });
    round.log.push(...data.moves);
    round.hashes.push(...(data.hashes ?? []));
  }
  if (data.type === "ended") {
    const { ending, diverged_at, calls = [] } = data;
    Object.assign(round, { ending, diverged_at, calls });
  }
  wake();
});

/** As on a site, a game that reloads itself ends where it was last heard of. Its parting message may be lost. */
function onLeft() {
  if (round.ending) return;
  round.ending = "left";
  round.log.push([round.tick, 0]);
  wake();
}

/** @param {() => unknown} holds */
async function until(holds) {
  while (!holds()) {
    if (failure) throw new Error(failure);
    await new Promise((resolve) => (wake = () => resolve(null)));
  }
}

/** @param {object} message */
const tell = (message) => frame.contentWindow?.postMessage(message, "*");

/**
 * Opens the game under the recorder, paused.
 * @param {Record<string, string>} attributes @param {object} start
 */
export async function open(attributes, start) {
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  frame.src = "/recorded/index.html";
  frame.onload = () => (frame.onload = onLeft);
  document.body.append(frame);
  await until(() => isReady);
  frame.focus();
  tell({ type: "start", speed: 0, ...start });
}

/** Gives whether the round goes on. @param {number} ticks @param {boolean} draw */
export async function step(ticks, draw) {
  const goal = round.tick + ticks;
  tell({ type: "step", ticks, draw });
  await until(() => round.tick >= goal || round.ending);
  return !round.ending;
}

export async function finish() {
  tell({ type: "stop" });
  await until(() => round.ending);
  return round;
}

/** Opens the game with no recorder. @param {number} seed */
export async function openPlain(seed) {
  const prepare = (/** @type {typeof window} */ inner) => (advance = takeClock(inner, seed));
  Object.assign(frame, { prepare, src: "/index.html" });
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.body.append(frame);
  });
  frame.focus();
}

/** @param {number} ticks @param {number} pause_ms Real time after each, for what the game is loading. */
export const stepPlain = (ticks, pause_ms) => advance(ticks, pause_ms);
