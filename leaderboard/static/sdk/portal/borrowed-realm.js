// Loads rules in a page that has no origin, as in a portal's sandboxed frame.
//
// There a blank frame is foreign, so the rules cannot have built-ins of their own. They borrow the page's, which are
// changed for the length of each call into the rules, and put back after it.

import { KEPT } from "../../../rules/runner/globals.js";

/** @typedef {[owner: any, name: string, value: unknown]} Change */

const SHARED = [Date, ...[Date, Number, BigInt, String, Array].map((kind) => kind.prototype), Object.getPrototypeOf(Int8Array.prototype)];

let copies = 0;

/** @type {import("../../../rules/runner/game.js").Host["importFresh"]} */
export async function importBorrowing(file, prepare) {
  const { enter, leave } = switchFor(changesBy(prepare));
  // The site serves the rules under any `~N/`, where each of their modules is a fresh copy.
  const copy = new URL(`~${++copies}/rules.js`, file);
  const hook = `rankedRealm${copies}`;
  const moduleOf = (/** @type {string} */ code) => `data:text/javascript,${encodeURIComponent(code)}`;
  const [before, after] = ["enter", "leave"].map((step) => JSON.stringify(moduleOf(`${hook}.${step}()`)));
  Reflect.set(globalThis, hook, { enter, leave });
  try {
    // The three run in one go, so no script of the page runs between them.
    const { rules } = await import(moduleOf(`import ${before}; export * as rules from "${copy}"; import ${after};`));
    /** @param {unknown} exported */
    const borrowing = (exported) =>
      typeof exported !== "function"
        ? exported
        : (/** @type {unknown[]} */ ...given) => {
            enter();
            try {
              return exported(...given);
            } finally {
              leave();
            }
          };
    const wrapped = Object.entries(rules).map(([name, exported]) => [name, borrowing(exported)]);
    return { rules: Object.fromEntries(wrapped), realm: globalThis };
  } finally {
    leave();
    Reflect.deleteProperty(globalThis, hook);
  }
}

/** What `prepare` would change in the page's built-ins, which are left as they were. @param {(realm: any) => void} prepare @returns {Change[]} */
function changesBy(prepare) {
  const copyOf = (/** @type {object} */ owner) => Object.defineProperties({}, Object.getOwnPropertyDescriptors(owner));
  const globals = Object.fromEntries([...KEPT].map((name) => [name, Reflect.get(globalThis, name)]));
  const realm = { ...globals, Math: copyOf(Math), WebAssembly: {} };
  const before = SHARED.map((owner) => Object.getOwnPropertyDescriptors(owner));
  prepare(realm);

  /** @type {Change[]} */
  const changes = [];
  for (const [name, value] of Object.entries(realm)) {
    if (name !== "WebAssembly" && !Object.is(value, Reflect.get(globalThis, name))) changes.push([globalThis, name, value]);
  }
  SHARED.forEach((owner, index) => {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      const old = before[index][name]?.value;
      if (Object.is(value, old)) continue;
      changes.push([owner, name, value]);
      owner[name] = old;
    }
  });
  return changes;
}

/** @param {Change[]} changes */
function switchFor(changes) {
  let isInside = false;
  /** @param {boolean} inside */
  const turn = (inside) => () => {
    if (inside === isInside) return;
    isInside = inside;
    for (const change of changes) {
      const [owner, name, value] = change;
      change[2] = owner[name];
      owner[name] = value;
    }
  };
  return { enter: turn(true), leave: turn(false) };
}
