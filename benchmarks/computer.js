// Plays the computer's levels against each other, and against random moves:
//
//     node --experimental-vm-modules benchmarks/computer.js MATCHES GAME [PAIR…]
//
// GAME is a folder or `beads`, and a PAIR is like `hard:normal`. Its clock is this process's CPU time.

import { createHash } from "node:crypto";
import process from "node:process";
import { chooseBeadsMove, loadComputer } from "../rules/js/computer/index.js";
import { BeadsMatch } from "../rules/js/index.js";
import { Chance } from "../rules/js/runner/chance.js";
import { loadGame } from "../rules/js/runner/index.js";

/** @typedef {(number: number, players: any[]) => Promise<number>} PlayMatch Gives the sign of seat 0's result. */

const BEADS_MOVES = 100;
const [count, folder, ...asked] = process.argv.slice(2);
const { random } = new Chance();
const now = () => process.cpuUsage().user / 1000;

/** @template T @param {T[]} list */
const anyOf = (list) => list[Math.floor(random() * list.length)];

/** @type {PlayMatch} */
async function playBeads(_, players) {
  const match = new BeadsMatch();
  const randomPath = () => anyOf([...match.board].flatMap((_, from) => match.hops([from]).filter((hop) => !hop.closed).map((hop) => [from, hop.to])));
  for (let number = 0; number < BEADS_MOVES && !match.stuck; number++) {
    const level = players[number % 2];
    const path = level === "random" ? randomPath() : await chooseBeadsMove({ moves: match.moves, level, random, now });
    if (match.play([number, ...path])) throw new Error(`${path} is illegal.`);
  }
  if (match.stuck) return match.turn === "player" ? -1 : 1;
  return Math.sign(match.tally("player").surviving - match.tally("opponent").surviving);
}

/** @returns {Promise<PlayMatch>} */
async function folderPlayer() {
  const game = /** @type {import("../rules/js/runner/index.js").MatchGame} */ (await loadGame(folder));
  const computer = await loadComputer(folder);
  return async (seed, players) => {
    const setup = { seed, secret: createHash("sha256").update(String(seed)).digest("hex") };
    const match = await game.start(setup);
    while (!match.over) {
      const seat = anyOf(match.turn);
      const level = players[seat];
      const move =
        level === "random" ? anyOf(match.legalMoves(seat)) : await computer.choose({ setup, moves: match.moves, seat, level, random, now });
      if (match.play([0, seat, ...move])) throw new Error(`${move} is illegal.`);
    }
    return { win: 1, draw: 0, loss: -1 }[match.outcome().result];
  };
}

const play = folder === "beads" ? playBeads : await folderPlayer();
for (const pair of asked.length > 0 ? asked : ["easy:random", "normal:easy", "hard:normal"]) {
  const [one, other] = pair.split(":");
  const results = [0, 0, 0];
  for (let number = 0; number < Number(count); number++) {
    const seed = number >> 1; // Each deal is played from both seats.
    results[1 - (number % 2 ? -(await play(seed, [other, one])) : await play(seed, [one, other]))]++;
  }
  console.log(`${one} against ${other}: ${results[0]} won, ${results[1]} drawn, ${results[2]} lost`);
}
