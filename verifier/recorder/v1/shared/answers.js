// What only a browser knows. An answer is logged when it differs from the last one to the same question.

import { GLYPH, LAYOUT, PIXELS } from "./log.js";
import { page } from "./page.js";

/** @typedef {import("./log.js").Entry} Entry */

/** How many questions of each kind this tick has asked. @type {Record<number, number>} */
let asked = {};
/** This tick's answers in the log that is followed, by kind and question. @type {Map<string, Entry>} */
let given = new Map();
/** Logs an answer, in a tick that is played and not followed. @type {((kind: number, numbers: number[]) => void) | undefined} */
let write;

/** @param {number} kind */
export const isAnswer = (kind) => kind === GLYPH || kind === LAYOUT || kind === PIXELS;

/** @param {number} kind */
export const isTrusted = (kind) => kind === GLYPH || page.trust.includes(kind === LAYOUT ? "layout" : "pixels");

/** @param {Entry[]} entries @param {(kind: number, numbers: number[]) => void} [log] */
export function beginAnswers(entries, log) {
  [asked, write] = [{}, log];
  given = new Map(entries.map((entry) => [`${entry.kind} ${entry.numbers[0]}`, entry]));
}

/** An answer to a question that this tick did not ask. @returns {Entry | undefined} */
export const unusedAnswer = () => given.values().next().value;

/**
 * @param {number} kind @param {number[]} last What holds if the log says nothing.
 * @param {() => number[]} measure Asks the browser. @returns {number[]}
 */
export function answer(kind, last, measure) {
  const question = (asked[kind] = (asked[kind] ?? -1) + 1);
  if (write) {
    const measured = measure().map((number) => Math.round(number) || 0);
    if (measured.length !== last.length || measured.some((number, at) => number !== last[at])) write(kind, [question, ...measured]);
    return measured;
  }
  const entry = given.get(`${kind} ${question}`);
  given.delete(`${kind} ${question}`);
  return entry ? entry.numbers.slice(1) : last;
}

/** @type {WeakMap<object, Map<string, number[]>>} */
const lastAnswers = new WeakMap();

/**
 * The same, for a question about an object.
 * @param {number} kind @param {object} subject @param {string} question @param {() => number[]} fixed @param {() => number[]} measure
 */
export function answerAbout(kind, subject, question, fixed, measure) {
  if (!isTrusted(kind)) return fixed();
  const last = lastAnswers.get(subject) ?? new Map();
  lastAnswers.set(subject, last.set(question, answer(kind, last.get(question) ?? fixed(), measure)));
  return /** @type {number[]} */ (last.get(question));
}
