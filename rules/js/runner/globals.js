// Makes a fresh global object the same for a game in every engine. It is never given a page's own.

import * as angles from "./angles.js";
import * as powers from "./powers.js";
import { settleSorting } from "./sorting.js";
import { textFunctions } from "./text.js";

/** @typedef {typeof globalThis} Realm */

export const KEPT = new Set(
  `globalThis Infinity NaN undefined isFinite isNaN parseFloat parseInt eval escape unescape
  decodeURI decodeURIComponent encodeURI encodeURIComponent console WebAssembly TextEncoder TextDecoder atob
  Object Function Boolean Symbol Number BigInt Math Date String RegExp JSON Promise Proxy Reflect Iterator
  Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  Array Map Set WeakMap WeakSet ArrayBuffer DataView Float32Array Float64Array BigInt64Array BigUint64Array
  Int8Array Int16Array Int32Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array`.split(/\s+/),
);

/** @param {Realm} realm @param {() => number} random */
export function prepareGlobals(realm, random) {
  for (const name of Object.getOwnPropertyNames(realm)) {
    if (!KEPT.has(name)) Reflect.deleteProperty(realm, name);
  }
  settleBuiltIns(realm, random);
}

/** Takes nothing away, so a worker can give its own global object. @param {Realm} realm @param {() => number} random */
export function settleBuiltIns(realm, random) {
  Object.assign(realm.Math, angles, powers, { random });
  Object.assign(realm, textFunctions(realm), {
    structuredClone: (/** @type {unknown} */ value) => clone(realm, value, new Map()),
  });
  offerWebAssembly(realm);
  stopTime(realm);
  ignoreLocale(realm);
  settleSorting(realm);
}

/**
 * Compiled libraries such as Rapier time their own steps, so the first use of `WebAssembly` brings a stopped
 * `performance`. Other rules find none, as libraries that look for one expect more of it.
 * @param {Realm} realm
 */
function offerWebAssembly(realm) {
  const { WebAssembly } = realm;
  /** @param {unknown} value */
  const set = (value) => Object.defineProperty(realm, "WebAssembly", { value, writable: true });
  function get() {
    Reflect.deleteProperty(WebAssembly, "compileStreaming");
    Reflect.deleteProperty(WebAssembly, "instantiateStreaming");
    Object.assign(realm, { performance: realm.performance ?? { now: () => 0 } });
    return set(WebAssembly).WebAssembly;
  }
  Object.defineProperty(realm, "WebAssembly", { get, set });
}

/** It is always the first instant of 1970. @param {Realm} realm */
function stopTime(realm) {
  const { Date } = realm;
  Date.now = () => 0;
  realm.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: () => new Date(0).toUTCString(),
    construct: (_, given, kind) => Reflect.construct(Date, given.length > 0 ? given : [0], kind),
  });
}

/** @param {Realm} realm */
function ignoreLocale({ BigInt, Number, String }) {
  Number.prototype.toLocaleString = BigInt.prototype.toLocaleString = function () {
    return this.toString();
  };
  String.prototype.toLocaleLowerCase = String.prototype.toLowerCase;
  String.prototype.toLocaleUpperCase = String.prototype.toUpperCase;
  /** @param {string} other */
  String.prototype.localeCompare = function (other) {
    return `${this}` < `${other}` ? -1 : Number(`${this}` > `${other}`);
  };
}

/**
 * `structuredClone`, which is the web's and not the language's.
 * @param {Realm} realm @param {any} value @param {Map<object, unknown>} copies @returns {unknown}
 */
function clone(realm, value, copies) {
  if (typeof value === "function" || typeof value === "symbol") {
    throw new realm.TypeError(`structuredClone cannot copy a ${typeof value}`);
  }
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = shallowStart(realm, value, copies);
  copies.set(value, copy);
  if (value instanceof realm.Map) {
    for (const [key, entry] of value) copy.set(clone(realm, key, copies), clone(realm, entry, copies));
  } else if (value instanceof realm.Set) {
    for (const entry of value) copy.add(clone(realm, entry, copies));
  } else if (!ArrayBuffer.isView(value)) {
    for (const key of Object.keys(value)) copy[key] = clone(realm, value[key], copies);
  }
  return copy;
}

/**
 * An empty container of the value's kind, or a whole copy of a value that holds no others.
 * @param {Realm} realm @param {any} value @param {Map<object, unknown>} copies @returns {any}
 */
function shallowStart(realm, value, copies) {
  if (Array.isArray(value)) return new realm.Array(value.length);
  if (value instanceof realm.Map) return new realm.Map();
  if (value instanceof realm.Set) return new realm.Set();
  if (value instanceof realm.Date) return new realm.Date(value);
  if (value instanceof realm.RegExp) return new realm.RegExp(value);
  if (value instanceof realm.ArrayBuffer) return value.slice(0);
  if (!ArrayBuffer.isView(value)) return new realm.Object();
  const length = "length" in value ? value.length : value.byteLength;
  return Reflect.construct(value.constructor, [clone(realm, value.buffer, copies), value.byteOffset, length]);
}
