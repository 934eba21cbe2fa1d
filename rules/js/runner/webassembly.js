// Gives a WebAssembly game the exports of a JavaScript one.

import { BadRules, checkExports, JsonText } from "./session.js";

const decoder = new TextDecoder();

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
  for (const name of ["score", "over", "tick", "view", "_initialize"]) {
    if (game[name]?.length) throw new BadRules(`\`${name}\` must take no numbers`);
  }
  game._initialize?.();

  /** @param {number} address */
  function textAt(address) {
    const bytes = new Uint8Array(game.memory.buffer).subarray(address >>> 0);
    const end = bytes.indexOf(0);
    return decoder.decode(end < 0 ? bytes : bytes.subarray(0, end));
  }

  function view() {
    const text = textAt(game.view());
    try {
      JSON.parse(text);
    } catch {
      const mend = text.length === 1 ? ". In AssemblyScript, give `changetype<usize>(String.UTF8.encode(json, true))`" : "";
      throw new BadRules(`\`view\` gave the address of a text that is not JSON in UTF-8${mend}`);
    }
    return new JsonText(text);
  }

  /** A missing f64 would be NaN. @param {(...numbers: number[]) => number} exported @param {readonly number[]} numbers */
  function call(exported, numbers) {
    const padding = exported.length - numbers.length;
    return padding > 0 ? exported(...numbers, ...new Array(padding).fill(0)) : exported(...numbers);
  }

  /** @type {import("./index.js").Rules} */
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
    score() {
      const score = Number(game.score());
      return Number.isNaN(score) ? null : score;
    },
    over: game.over,
    tick: game.tick,
    view: game.view && view,
  };
  return { rules, memory: game.memory };
}
