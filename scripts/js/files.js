// Which JavaScript is checked, and where each part of it runs. Paths are from the project's root.

import { readFileSync } from "node:fs";

export const EXEMPT = readFileSync(new URL("exempt.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line && !line.startsWith("#"));

/** Tools' output, what is installed, and projects that their own tsc checks. */
export const NOT_OURS = ["**/node_modules/**", "**/.*/**", "**/bundled/**", "**/dist/**", "build/**", "data/**", "mutants/**", "verifier/cli/project_templates/**"];

/** Runs in a page. */
export const BROWSER = ["leaderboard/static/**/*", "examples/phaser/**/*", "**/page/**/*"];

/** Runs in a page, in the sandbox and in Node alike. All the rest runs in Node. */
export const PORTABLE = ["rules/**/*", "examples/games/**/*", "verifier/cli/template/**/*"];
