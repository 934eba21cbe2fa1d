// Writes what the verifier needs of a project: its game.json, and its rules as one file with all that they import.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
// @ts-ignore: it is the project's own.
import { build } from "vite";

/**
 * As much of Vite's resolved configuration as the plugin reads.
 * @typedef {object} Config
 * @property {string} root
 * @property {string} cacheDir
 * @property {{outDir: string}} build
 * @property {{alias: unknown}} resolve
 * @property {{proxy?: object}} server
 * @property {Record<"info" | "warn" | "error", (text: string) => void>} logger
 */

/** @param {Config} config */
export const manifestFile = (config) => resolve(config.root, "game.json");

/** @param {Config} config @returns {string} */
export function gameName(config) {
  const file = manifestFile(config);
  try {
    const { name } = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    if (/^[\w-]+\/\d+$/.test(name)) return name;
  } catch (cause) {
    throw new Error(`${file} cannot be read: ${/** @type {Error} */ (cause).message}`, { cause });
  }
  throw new Error(`${file} needs a name, like "snake/1".`);
}

/** Gives the files that it is made of. @param {Config} config @param {string} rules @param {string} folder */
export async function writeFolder(config, rules, folder) {
  const [{ output }] = await build({
    configFile: false,
    root: config.root,
    logLevel: "warn",
    resolve: { alias: config.resolve.alias },
    define: { "process.env.NODE_ENV": '"production"' },
    build: {
      lib: { entry: resolve(config.root, rules), formats: ["es"], fileName: () => "rules.js" },
      target: "es2022",
      minify: false,
      write: false,
    },
  });
  if (output.length > 1) throw new Error(`${rules} must build into one file, so it can use no import() and no styles.`);
  mkdirSync(folder, { recursive: true });
  update(join(folder, "rules.js"), output[0].code);
  update(join(folder, "game.json"), readFileSync(manifestFile(config), "utf8"));
  return [manifestFile(config), ...output[0].moduleIds].map((file) => resolve(file));
}

/** With `--dev`, a leaderboard starts anew whenever one is written. @param {string} file @param {string} text */
function update(file, text) {
  if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeFileSync(file, text);
}
