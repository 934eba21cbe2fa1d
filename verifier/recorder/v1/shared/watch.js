// What a round has done so far: its check value, and the details that help to find where two runs differ.

import { page } from "./page.js";

const MAX_ERRORS = 20;
const MAX_CALLS = 20_000;
const MAX_CALL_LENGTH = 2000;
/** The check value counts numbers in these parts of 1. */
const GRAIN = 256;
const DOUBLE = new Float64Array(1);
const HALVES = new Int32Array(DOUBLE.buffer);
const { imul } = Math;

export const watch = {
  tick: 0,
  check: 0,
  /** Where every call is followed, the ticks whose calls are also listed. @type {{from?: number, to?: number} | undefined} */
  trace: undefined,
  hash: 0,
  /** @type {number[]} */
  hashes: [],
  /** @type {{tick: number, call: string, at: string}[]} */
  calls: [],
  /** @type {{tick: number, text: string}[]} */
  errors: [],
  /** @type {Set<string>} */
  lacks: new Set(),
  /** @type {Set<string>} */
  called: new Set(),
  asked: { layout: 0, pixels: 0, text: 0 },
};

/** @param {number} hash @param {number} value */
const mix = (hash, value) => imul((hash << 5) | (hash >>> 27), 0x01000193) ^ value;

/** Counts a number into the check value. @param {unknown} value */
export function count(value) {
  if (typeof value === "number") watch.check = mix(watch.check + 1, value * GRAIN);
}

/** Counts a call into its tick's hash, if calls are followed. @param {string} name @param {ArrayLike<unknown>} given */
export function follow(name, given) {
  if (!watch.trace) return;
  hashText(name);
  for (let at = 0; at < given.length; at++) {
    const value = given[at];
    if (typeof value !== "number" || value !== value) hashText(show(value));
    else (DOUBLE[0] = value + 0), (watch.hash = mix(mix(watch.hash, HALVES[0]), HALVES[1]));
  }
  const { from = 0, to = 0 } = watch.trace;
  if (watch.tick >= from && watch.tick < to && watch.calls.length < MAX_CALLS) {
    const call = `${name}(${Array.from(given, show)})`;
    watch.calls.push({ tick: watch.tick, call: call.slice(0, MAX_CALL_LENGTH), at: placeIn(new Error()) });
  }
}

/** @param {unknown} value */
const show = (value) => (Object(value) === value ? "object" : String(value));

/** @param {string} text */
function hashText(text) {
  for (let at = 0; at < text.length; at++) watch.hash = mix(watch.hash, text.charCodeAt(at));
}

/** The innermost line of the game's own files in an error's stack. @param {any} error */
function placeIn(error) {
  const places = String(error?.stack).split(page.base).slice(1);
  return places.map((rest) => /^[^\s:]+:\d+/.exec(rest)?.[0]).find((place) => place && !place.startsWith("ranked-recorder")) ?? "";
}

/** The game threw. As in any page, the round goes on. @param {unknown} error */
export function report(error) {
  if (watch.errors.length >= MAX_ERRORS) return;
  let text = "a value that has no text";
  try {
    const place = placeIn(error);
    text = `${String(error).slice(0, 300)}${place && ` (${place})`}`;
  } catch {
    // The text above stands.
  }
  watch.errors.push({ tick: watch.tick, text });
  page.onError?.(watch.tick, text);
}

/** Calls the game. @param {() => unknown} call */
export function attempt(call) {
  try {
    call();
  } catch (error) {
    report(error);
  }
}
