// Loads rules in a worker, which has one set of built-ins and one copy of each module. So it serves one game.

import { settleBuiltIns } from "./globals.js";

export { read } from "./page.js";

/** @type {import("./game.js").Host["locate"]} */
export const locate = (folder) => new URL(folder, /** @type {any} */ (globalThis).location.href);

/** @type {import("./game.js").Host["importFresh"]} */
export async function importFresh(file, prepare) {
  prepare(globalThis, settleBuiltIns);
  return { rules: await import(/* webpackIgnore: true */ /* @vite-ignore */ file.href), realm: globalThis };
}
