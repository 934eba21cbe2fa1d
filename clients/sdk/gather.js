// Gathers the package into dist/, for `npm pack` in a clone. `leaderboard sdk` packs the same files from an install.

import { cpSync, rmSync, statSync } from "node:fs";

const DIST = new URL("dist/", import.meta.url);
const TYPES = { static: "leaderboard/static", rules: "rules/js" };
const CODE = { "static/sdk": "leaderboard/npm/page", vite: "leaderboard/npm/vite" };

/** @param {Record<string, string>} folders @param {string} ending */
function gather(folders, ending) {
  const filter = (/** @type {string} */ path) => path.endsWith(ending) || statSync(path).isDirectory();
  for (const [to, from] of Object.entries(folders))
    cpSync(new URL(`../../${from}`, import.meta.url), new URL(to, DIST), { recursive: true, filter });
}

rmSync(DIST, { recursive: true, force: true });
if (!process.argv.includes("--clean")) {
  gather(TYPES, ".d.ts");
  gather(CODE, "");
}
