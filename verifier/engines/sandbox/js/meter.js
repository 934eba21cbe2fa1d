// Tells the worker how far a request has come, so that it can limit CPU time, and holds the rules to their memory.

import { getHeapStatistics } from "node:v8";
import { send } from "./channel.js";

/** @typedef {import("../../../../rules/js/runner/index.js").Rules} Rules */

const { now } = Date;
const REPORT_EVERY_MS = 25;

const { Deno, gc } = /** @type {any} */ (globalThis);

/** @type {() => void} */
export const collectGarbage = gc;

/** @returns {number} */
export const residentBytes = () => Deno.memoryUsage().rss;

export class OutOfMemory extends Error {}

/** Objects and typed arrays, garbage included. */
export function heapBytes() {
  const heap = getHeapStatistics();
  return heap.used_heap_size + heap.external_memory;
}

/** Of all threads, since V8 compiles and collects on others. */
function processSeconds() {
  const { user, system } = Deno.cpuUsage();
  return (user + system) / 1e6;
}

export class Meter {
  #capBytes;
  #bytesBefore = 0;
  #secondsBefore = 0;
  #reportedAt = 0;
  #tick = 0;
  /** @type {WebAssembly.Memory | undefined} A WebAssembly game's memory, which V8 does not count. */
  memory;

  /** @param {number} capBytes */
  constructor(capBytes) {
    this.#capBytes = capBytes;
    this.beginRequest();
  }

  beginRequest() {
    this.#bytesBefore = heapBytes();
    this.#secondsBefore = processSeconds();
    this.#reportedAt = now();
  }

  get cpuSeconds() {
    return processSeconds() - this.#secondsBefore;
  }

  get usedBytes() {
    return Math.max(heapBytes() - this.#bytesBefore, 0) + (this.memory?.buffer.byteLength ?? 0);
  }

  checkMemory() {
    if (this.usedBytes > this.#capBytes) collectGarbage();
    if (this.usedBytes > this.#capBytes) throw new OutOfMemory();
  }

  /** The same rules, with a report before a call whenever one is due. @param {Rules} rules @returns {Rules} */
  watch(rules) {
    const meter = this;
    const watched = /** @type {Record<string, any>} */ ({ ...rules });
    for (const name of ["start", "play", "tick", "over", "score", "view", "turn", "moves", "stats"]) {
      const call = watched[name];
      if (!call) continue;
      /** @param {any[]} given */
      watched[name] = function (...given) {
        if (name === "play") meter.#tick = given[1][0];
        if (name === "tick") meter.#tick++;
        meter.reach(meter.#tick);
        return Reflect.apply(call, this, given);
      };
    }
    return /** @type {Rules} */ (watched);
  }

  /** Reports how far the replay has come, if a report is due. @param {number} tick */
  reach(tick) {
    this.#tick = tick;
    // A clock that was set back must not end the reports.
    if (Math.abs(now() - this.#reportedAt) < REPORT_EVERY_MS) return;
    this.checkMemory();
    send({ type: "Progress", tick: this.#tick });
    this.#reportedAt = now();
  }
}
