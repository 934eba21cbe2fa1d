// Rules can reach this realm through any function that the runner gives them. So it is left with no clock, no
// way to load code, and no object that can be changed. A V8 flag has already turned off its `eval`.

import module from "node:module";
import * as angles from "../../../../rules/js/runner/angles.js";
import { KEPT } from "../../../../rules/js/runner/globals.js";
import * as powers from "../../../../rules/js/runner/powers.js";
import { BadRules } from "../../../../rules/js/runner/session.js";

/** Built-ins that no global name leads to. */
const unnamed = () => [
  new Error(),
  async function () {},
  function* () {},
  async function* () {},
  [].values(),
  new Map().values(),
  new Set().values(),
  ""[Symbol.iterator](),
  "".matchAll(/./g),
  /** @type {any} */ ([].values()).drop(0),
  /** @type {any} */ (globalThis).Iterator.from({ next() {} }),
];

export function lockDown() {
  // An `import()` that has no module, as in `promise.then(eval)`, goes to Deno's loader, which has Node's modules.
  /** @type {any} */ (module).registerHooks({
    resolve() {
      throw new TypeError("Code that `eval` runs may not import");
    },
  });
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!KEPT.has(name) || name === "Date" || name === "console") Reflect.deleteProperty(globalThis, name);
  }
  const named = Object.getOwnPropertyNames(globalThis).filter((name) => name !== "globalThis");
  freezeAll([...named.map((name) => Reflect.get(globalThis, name)), ...unnamed(), { ...angles, ...powers, BadRules }]);
}

/** @param {unknown[]} roots */
function freezeAll(roots) {
  const found = new Set(roots);
  for (const value of found) {
    if (Object(value) !== value) continue;
    found.add(Object.getPrototypeOf(Object.freeze(value)));
    for (const key of Reflect.ownKeys(Object(value))) {
      const { value: held, get, set } = Object.getOwnPropertyDescriptor(value, key) ?? {};
      found.add(held).add(get).add(set);
    }
  }
}
