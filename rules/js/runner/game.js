// Loads a game folder, and starts its rounds. The verifier's sandbox starts its own in the same way.

import { BadInput } from "../bad-input.js";
import { Chance } from "./chance.js";
import { prepareGlobals } from "./globals.js";
import { Match } from "./match.js";
import { reject, Round } from "./round.js";
import { checkExports, Session } from "./session.js";
import { instantiate } from "./webassembly.js";

/** @typedef {import("./index.js").Manifest} Manifest */
/** @typedef {import("./index.js").Setup} Setup */

/**
 * What differs between a page and Node.
 * @typedef {object} Host
 * @property {(folder: string | URL) => URL} locate
 * @property {(file: URL) => Promise<Uint8Array<ArrayBuffer> | null>} read Gives null if there is no such file.
 * @property {(file: URL, prepare: Prepare) => Promise<FreshCopy>} importFresh
 * @typedef {{rules: import("./index.js").Rules, realm: typeof globalThis, memory?: WebAssembly.Memory}} FreshCopy
 * @typedef {(prepare: Prepare) => Promise<FreshCopy>} ImportFresh
 * @typedef {(realm: typeof globalThis, how?: typeof prepareGlobals) => void} Prepare
 */

const DEFAULTS = {
  best: "high",
  unit: "points",
  ticks_per_s: 1000,
  clock_ms: 3_600_000,
  real_time: false,
  max_moves: 6000,
  move_numbers: 8,
  work: 1,
  options: {},
  hidden: false,
  players: 1,
  turn_ms: 60_000,
  stats: {},
  decimals: 0,
};
const MAX_SEED = 0xffffffff;

/** @type {typeof import("./index.js").loadGame} */
export async function loadGame(folder, hints = {}) {
  /** @type {Host} */
  const host = await ("process" in globalThis && !("document" in globalThis) ? import("./node.js") : import("./page.js"));
  const { manifest, code } = await readFolder(host, folder, hints);
  const freshCopy = copierOf(manifest, code);

  /** @param {Setup} asked */
  const start = async (asked) => startRound(freshCopy, manifest, readSetup(manifest, asked));

  /** @type {import("./index.js").Game["replay"]} */
  async function replay(setup, log) {
    checkLog(manifest, log);
    const round = await start(setup);
    const illegal = round.follow(log, Infinity);
    return illegal ? reject(illegal) : round.finish();
  }

  return { manifest, start: /** @type {any} */ (start), replay };
}

/**
 * @param {Host} host @param {string | URL} folder @param {import("./index.js").Hints} hints
 * @returns {Promise<{manifest: Manifest, code: ImportFresh | WebAssembly.Module}>}
 */
export async function readFolder(host, folder, hints) {
  const base = host.locate(folder);
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  const fields = JSON.parse(new TextDecoder().decode(await required(host, new URL("game.json", base))));
  /** @type {Manifest} */
  const manifest = { title: fields.name, ...DEFAULTS, ...fields };
  const script = new URL("rules.js", base);
  const scripted = hints.rules ? hints.rules === "rules.js" : await host.read(script);
  // The SDK brings its own where a page may have no blank frame.
  const { importFresh = host.importFresh } = /** @type {Partial<Host>} */ (hints);
  if (scripted) return { manifest, code: (prepare) => importFresh(script, prepare) };
  return { manifest, code: await WebAssembly.compile(await required(host, new URL("rules.wasm", base))) };
}

/**
 * Gives the function that makes a fresh copy of the rules.
 * @param {Manifest} manifest @param {ImportFresh | WebAssembly.Module} code
 * @returns {(chance: Chance) => Promise<FreshCopy>}
 */
export function copierOf(manifest, code) {
  return async (chance) => {
    const copy =
      typeof code === "function"
        ? await code(/** @type {Prepare} */ ((realm, how = prepareGlobals) => how(realm, chance.random)))
        : { ...(await instantiate(code, manifest, chance)), realm: globalThis };
    checkExports(copy.rules, manifest);
    return copy;
  };
}

/** @param {ReturnType<typeof copierOf>} freshCopy @param {Manifest} manifest @param {Setup} setup */
export async function startRound(freshCopy, manifest, setup) {
  const chance = new Chance();
  const { rules, realm } = await freshCopy(chance);
  const session = new Session(rules, manifest, chance, realm.JSON.parse(JSON.stringify(setup)));
  return manifest.players === 2 ? new Match(session, realm) : new Round(session, realm);
}

/** @param {Host} host @param {URL} file */
async function required(host, file) {
  const bytes = await host.read(file);
  if (!bytes) throw new Error(`There is no ${file}.`);
  return bytes;
}

/** The same fields in the same order as the verifier gives the rules. @param {Manifest} manifest @param {Setup} asked @returns {Setup} */
export function readSetup(manifest, asked) {
  /** @type {Setup} */
  const setup = {};
  for (const [name, words] of Object.entries(manifest.options)) {
    const typed = (Object.hasOwn(asked, name) ? asked[name] : null) ?? words[0];
    setup[name] = words.find((word) => typeof typed === "string" && word.toLowerCase() === typed.trim().toLowerCase());
    if (!setup[name]) throw new BadInput(`The ${name} must be one of ${words.join(", ")}.`);
  }
  const { seed, secret } = asked;
  if (manifest.hidden) {
    if (typeof secret === "string" && /^[0-9a-f]{64}$/i.test(secret)) return { ...setup, secret };
    throw new BadInput("A hidden game needs its secret, of 64 hex digits.");
  }
  if (typeof seed === "number" && seed === seed >>> 0) return { ...setup, seed: seed >>> 0 };
  throw new BadInput(`The seed must be a whole number from 0 to ${MAX_SEED}.`);
}

/** @param {Manifest} manifest @param {unknown} log */
function checkLog(manifest, log) {
  if (!Array.isArray(log) || !log.every((move) => Array.isArray(move) && move.every(Number.isInteger))) {
    throw new BadInput("The moves must be a list of lists of whole numbers.");
  }
  if (log.length > manifest.max_moves) throw new BadInput(`A log has at most ${manifest.max_moves} moves.`);
}
