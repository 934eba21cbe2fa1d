// The computer of a game folder. It needs nothing of the rules but `moves`.

import { BadInput } from "../bad-input.js";
import { Chance } from "../runner/chance.js";
import { copierOf, readFolder, readSetup } from "../runner/game.js";
import { BadRules } from "../runner/session.js";
import { Guesser } from "./guesses.js";
import { FolderPosition } from "./position.js";
import { anyOf, effortOf, search } from "./search.js";

/** @typedef {import("../runner/index.js").Log} Log */
/** @typedef {import("../runner/index.js").Seat} Seat */
/** @typedef {import("../runner/index.js").Setup} Setup */

/** A longer match is valued by its scores at that point. */
const HORIZON = 100;
const NOT_AFRESH = "The log is illegal, or `start` does not begin a new match each time that it is called";

/** @type {typeof import("./index.js").loadComputer} */
export async function loadComputer(folder, hints = {}) {
  /** @type {import("../runner/game.js").Host} */
  const host = await ("process" in globalThis ? import("../runner/node.js") : import("../runner/worker.js"));
  const { manifest, code } = await readFolder(host, folder, hints);
  const chance = new Chance();
  const freshCopy = async () => /** @type {any} */ ({ ...(await copierOf(manifest, code)(chance)).rules });
  const loaded = await freshCopy();
  if (manifest.players !== 2 || !loaded.moves) throw new BadRules("The computer needs a game for two that exports `moves`");

  /** @param {Setup} setup @param {number | string | import("../runner/chance.js").Series} source */
  async function start(setup, source) {
    // WebAssembly keeps its state in its instance.
    const rules = typeof code === "function" ? loaded : await freshCopy();
    if (typeof source === "function") Object.assign(chance, { series: source, drawn: 0 });
    else chance.begin(source);
    return new FolderPosition(rules, manifest.best, chance, setup);
  }

  /** One for each seat and choice of options. @type {Map<string, Guesser>} */
  const guessers = new Map();

  /** @param {Setup} options @param {import("./guesses.js").Memory} memory @param {import("./search.js").Effort} effort */
  async function guessing(options, memory, effort) {
    const key = JSON.stringify([memory.seat, options]);
    const guesser = guessers.get(key) ?? new Guesser((series) => start(options, series));
    guessers.set(key, guesser);
    return (await guesser.fit(memory, effort)) ? () => guesser.imagine(memory, effort.random) : null;
  }

  return {
    async choose({ setup: asked, moves: log, seat, ...thinking }) {
      const effort = effortOf(thinking);
      const { secret, ...setup } = readSetup(manifest, asked);
      const begin = () => start(setup, /** @type {string | number} */ (secret ?? setup.seed));
      const now = follow(await begin(), log);
      const moves = now.turn().includes(seat) ? now.moves(seat).map((move) => [...move]) : [];
      if (moves.length === 0) throw new BadInput(`Seat ${seat} has no move to make.`);
      const reach = manifest.hidden
        ? await guessing(setup, memoryOf(await begin(), log, seat), effort)
        : async () => follow(await begin(), log);
      if (!reach) return [...anyOf(moves, effort.random)];
      const imagine = async () => (await reach()).withNewChance(effort.random);
      return search({ seat, moves, imagine, horizon: HORIZON }, effort);
    },
  };
}

/** @param {FolderPosition} position @param {Log} log */
function follow(position, log) {
  for (const move of log) {
    if (!position.play(/** @type {Seat} */ (move[1]), move.slice(2), move[0])) throw new BadRules(NOT_AFRESH);
  }
  return position;
}

/** @param {FolderPosition} position @param {Log} log @param {Seat} seat @returns {import("./guesses.js").Memory} */
function memoryOf(position, log, seat) {
  const sights = [position.seenBy(seat), ...log.map((move) => follow(position, [move]).seenBy(seat))];
  const steps = log.map(([tick, mover, ...move]) => ({ tick, seat: /** @type {Seat} */ (mover), move: mover === seat ? move : null }));
  return { seat, steps, sights };
}
