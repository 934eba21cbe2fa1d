// Replays a whole page. The recorder makes a new context into a window, and this steps it to the round's end.

import { setImmediate } from "node:timers";
import nodeVm from "node:vm";
import { textFunctions } from "../../../../rules/js/runner/text.js";
import { ask } from "./channel.js";
import { newContext, runPromises } from "./contexts.js";

const vm = /** @type {any} */ (nodeVm);
const decoder = new TextDecoder();

/** @type {Map<string, Uint8Array>} */
const files = new Map();
/** The last script of each name. What V8 compiled for one replay serves the next. @type {Map<string, {text: string, script: any}>} */
const scripts = new Map();
/** @type {any} */
let recorder;

/** @type {(error: unknown) => void} */
let onRejection = () => {};

/** Deno keeps each promise that failed unheard, and with it the context, until its event loop turns. */
const hearRejections = () => new Promise((turned) => setImmediate(turned));

globalThis.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  onRejection(event.reason);
});

/** @param {string} name @returns {Uint8Array} */
function read(name) {
  const bytes = files.get(name) ?? /** @type {any} */ (Uint8Array).fromBase64(ask({ type: "Import", importer: "", specifier: name }).text);
  files.set(name, bytes);
  return bytes;
}

/** It is done once, before any replay's time is counted. */
export function loadRecorder() {
  recorder = new vm.Script(decoder.decode(read("ranked-recorder.js")), { filename: "ranked-recorder.js" });
}

/** What the recorder cannot do from inside its context. @param {any} realm @returns {any} */
function hostOf(realm) {
  const { Uint8Array: Bytes } = realm;
  /** @type {Map<string, any>} */
  const modules = new Map();

  /** @param {{name: string, text: string}} source @param {(specifier: string, importer: string) => {name: string, text: string}} find */
  function linked({ name, text }, find) {
    if (modules.has(name)) return modules.get(name);
    const initializeImportMeta = (/** @type {any} */ meta) => (meta.url = name);
    const module = new vm.SourceTextModule(text, { context: realm, identifier: name, initializeImportMeta });
    if (name) modules.set(name, module);
    module.linkRequests(module.moduleRequests.map((/** @type {any} */ one) => linked(find(one.specifier, name), find)));
    return module;
  }

  return {
    ...textFunctions(realm),
    read: (/** @type {string} */ name) => new Bytes(read(`${name}`)),
    /** @param {string} text @param {string} name */
    runScript(text, name) {
      if (scripts.get(name)?.text !== text) scripts.set(name, { text, script: new vm.Script(text, { filename: name }) });
      scripts.get(name)?.script.runInContext(realm);
    },
    /** @param {string} text @param {Parameters<typeof linked>[1]} find @param {(error: unknown) => void} report */
    runModule(text, find, report) {
      try {
        const module = linked({ name: "", text }, find);
        module.instantiate();
        module.evaluate().catch(() => {});
        if (module.status === "errored") throw module.error;
      } catch (error) {
        report(error);
      }
    },
  };
}

/** @param {any} request @param {import("./meter.js").Meter} meter */
export async function replayPage({ type: _, ...start }, meter) {
  const realm = newContext();
  const host = (realm.ranked$host = hostOf(realm));
  recorder.runInContext(realm);
  const round = host.begin(JSON.stringify(start));
  onRejection = round.report;
  for (let tick = 0, heardAt = 0; tick >= 0; tick = round.step()) {
    runPromises(realm);
    meter.reach(tick);
    if (start.trace && tick > heardAt) [heardAt] = [tick, await hearRejections()];
  }
  await hearRejections();
  onRejection = () => {};
  meter.checkMemory();
  return { ...JSON.parse(round.answer()), type: "PageRan", cpu_s: meter.cpuSeconds, memory_bytes: meter.usedBytes };
}
