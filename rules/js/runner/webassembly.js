// Gives a WebAssembly game the exports of a JavaScript one.

import { BadRules, checkExports, JsonText } from "./session.js";

const decoder = new TextDecoder();
const WATCHER = -1;
/** `turn` gives a bit for each seat. */
const TURNS = [[], [0], [1], [0, 1]];

/**
 * @param {WebAssembly.Module} module @param {import("./index.js").Manifest} manifest
 * @param {import("./chance.js").Chance} chance
 * @returns {Promise<{rules: import("./index.js").Rules, memory: WebAssembly.Memory}>}
 */
export async function instantiate(module, manifest, chance) {
  const abort = () => {
    throw new WebAssembly.RuntimeError("The rules aborted");
  };
  const instance = await WebAssembly.instantiate(module, { env: { random: chance.random, abort } });
  const game = /** @type {Record<string, any>} */ (instance.exports);
  checkExports(game, manifest);
  const isMatch = manifest.players === 2;
  const hasStats = Object.keys(manifest.stats).length > 0;
  for (const name of ["over", "tick", "_initialize", ...(isMatch ? ["turn"] : ["score", "view"]), ...(hasStats ? ["stats"] : [])]) {
    if (game[name]?.length) throw new BadRules(`\`${name}\` must take no numbers`);
  }
  game._initialize?.();

  /** @param {number} address */
  function textAt(address) {
    const bytes = new Uint8Array(game.memory.buffer).subarray(address >>> 0);
    const end = bytes.indexOf(0);
    return decoder.decode(end < 0 ? bytes : bytes.subarray(0, end));
  }

  /** What an export gives as the address of JSON. @param {string} name @param {number} [seat] */
  function json(name, seat) {
    const text = textAt(game[name](seat));
    try {
      return { text, value: JSON.parse(text) };
    } catch {
      const mend = text.length === 1 ? ". In AssemblyScript, give `changetype<usize>(String.UTF8.encode(json, true))`" : "";
      throw new BadRules(`\`${name}\` gave the address of a text that is not JSON in UTF-8${mend}`);
    }
  }

  /** A missing f64 would be NaN. @param {(...numbers: number[]) => number} exported @param {readonly number[]} numbers */
  function call(exported, numbers) {
    const padding = exported.length - numbers.length;
    return padding > 0 ? exported(...numbers, ...new Array(padding).fill(0)) : exported(...numbers);
  }

  /** @type {Record<string, ((state: any, given?: any) => unknown) | undefined>} */
  const rules = {
    start(setup) {
      const choices = Object.entries(manifest.options).map(([name, words]) => words.indexOf(setup[name]));
      call(game.start, [setup.seed ?? 0, ...choices]);
      return game;
    },
    play(_, move) {
      const rule = call(game.play, move);
      if (typeof rule !== "number") throw new BadRules("`play` must give an i32");
      return rule === 0 ? null : textAt(rule) || "illegal";
    },
    score(_, seat) {
      const score = Number(game.score(seat));
      return Number.isNaN(score) ? null : score;
    },
    over: game.over,
    tick: game.tick,
    view: game.view && ((_, seat) => new JsonText(json("view", seat ?? WATCHER).text)),
    stats: game.stats && (() => json("stats").value),
    moves: game.moves && ((_, seat) => json("moves", seat).value),
    turn: game.turn && (() => TURNS[game.turn()]),
  };
  return { rules: /** @type {any} */ (rules), memory: game.memory };
}
