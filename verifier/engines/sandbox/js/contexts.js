// Loads a JavaScript game into a new context, which has its own built-ins, modules and queue of promises.

import nodeVm from "node:vm";
import { BadRules } from "../../../../rules/js/runner/session.js";
import { ask } from "./channel.js";

/** @typedef {{name: string, text: string, imports_at_run_time: boolean}} Source */

const vm = /** @type {any} */ (nodeVm);
const RUN_PROMISES = new vm.Script("");
/** More than the turns that a promise takes from a context to this realm and back. */
const QUIET_TURNS = 16;

/** @type {Map<string, Source>} */
const sources = new Map();

/** @param {string} importer @param {string} specifier */
function sourceOf(importer, specifier) {
  const key = `${importer}\n${specifier}`;
  if (!sources.has(key)) sources.set(key, ask({ type: "Import", importer, specifier }));
  return /** @type {Source} */ (sources.get(key));
}

export function newContext() {
  const realm = vm.createContext(vm.constants.DONT_CONTEXTIFY, { microtaskMode: "afterEvaluate" });
  realm.gc = undefined; // V8 gives it to every context, and it cannot be deleted.
  compileAtOnce(realm);
  return realm;
}

/** @param {object} context */
export const runPromises = (context) => RUN_PROMISES.runInContext(context);

/** @type {import("../../../../rules/js/runner/game.js").ImportFresh} */
export async function importFresh(prepare) {
  const realm = newContext();
  prepare(realm);
  return { rules: await new Loader(realm).load(), realm };
}

/**
 * This process never turns its event loop, which V8's own versions of these would wait for.
 * @param {any} realm
 */
export function compileAtOnce({ WebAssembly, Promise }) {
  /** @param {any} code */
  WebAssembly.compile = (code) => Promise.try(() => new WebAssembly.Module(code));
  /** @param {any} code @param {object} [imports] */
  WebAssembly.instantiate = (code, imports) =>
    Promise.try(() => {
      if (code instanceof WebAssembly.Module) return new WebAssembly.Instance(code, imports);
      const module = new WebAssembly.Module(code);
      return Object.setPrototypeOf({ module, instance: new WebAssembly.Instance(module, imports) }, null);
    });
}

class Loader {
  #context;
  /** @type {Map<string, any>} */
  #modules = new Map();
  #turnsLeft = QUIET_TURNS;
  #importsAtRunTime = false;

  /** @param {object} context */
  constructor(context) {
    this.#context = context;
  }

  async load() {
    const rules = this.#linked("", "./rules.js");
    let settled = false;
    const settle = () => (settled = true);
    rules.evaluate().then(settle, settle);
    await null;
    // An `import()` that nothing awaits still names a file of the rules.
    for (; this.#turnsLeft > 0 && (!settled || this.#importsAtRunTime); this.#turnsLeft--) {
      runPromises(this.#context);
      await null;
    }
    this.#turnsLeft = 0;
    if (rules.status === "errored") throw rules.error;
    if (!settled) throw new BadRules("The rules await something that never comes");
    return rules.namespace;
  }

  /** @param {string} importer @param {string} specifier */
  #linked(importer, specifier) {
    const module = this.#find(importer, specifier);
    if (module.status === "unlinked") module.instantiate();
    return module;
  }

  /** @param {string} importer @param {string} specifier */
  #find(importer, specifier) {
    const source = sourceOf(importer, specifier);
    if (!this.#modules.has(source.name)) {
      const module = this.#compile(source);
      this.#modules.set(source.name, module);
      module.linkRequests(module.moduleRequests.map((/** @type {any} */ one) => this.#find(source.name, one.specifier)));
    }
    return this.#modules.get(source.name);
  }

  /** @param {Source} source */
  #compile({ name, text, imports_at_run_time }) {
    this.#importsAtRunTime ||= imports_at_run_time;
    // Deno never frees a context that has this callback, so only a module that needs it gets it.
    const importModuleDynamically = imports_at_run_time ? this.#import.bind(this, name) : undefined;
    try {
      return new vm.SourceTextModule(text, { context: this.#context, identifier: name, importModuleDynamically });
    } catch (error) {
      throw { toString: () => String(error), stack: `${name}:${lineOf(String(error), text)}:1` };
    }
  }

  /** @param {string} importer @param {string} specifier */
  async #import(importer, specifier) {
    if (!this.#turnsLeft) return new Promise(() => {});
    this.#turnsLeft = QUIET_TURNS;
    const module = this.#linked(importer, specifier);
    await module.evaluate();
    this.#turnsLeft &&= QUIET_TURNS;
    return module;
  }
}

/**
 * Deno gives no place for a syntax error. It is on the last line of the shortest start of the text that has it.
 * @param {string} error @param {string} text
 */
function lineOf(error, text) {
  const lines = text.trimEnd().split("\n");
  if (error.includes("end of input")) return lines.length;
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (syntaxErrorIn(`${lines.slice(0, middle).join("\n")}\n`) === error) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @param {string} text */
function syntaxErrorIn(text) {
  try {
    new vm.SourceTextModule(text);
    return "";
  } catch (error) {
    return String(error);
  }
}
