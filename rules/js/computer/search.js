// Monte Carlo tree search. It knows a game only as positions that it can play on from, which may differ in
// whatever the seat cannot know. Where both seats move at once, each chooses without seeing the other's choice.

import { BadInput } from "../bad-input.js";

/** @typedef {import("../runner/index.js").Move} Move */
/** @typedef {import("../runner/index.js").Seat} Seat */

/**
 * @typedef {object} Position
 * @property {() => readonly Seat[]} turn None once the match is over.
 * @property {(seat: Seat) => readonly Move[]} moves
 * @property {(seat: Seat, move: Move) => unknown} play
 * @property {() => number} value For seat 0, from -1 to 1.
 */

/**
 * @typedef {object} Problem
 * @property {Seat} seat
 * @property {readonly Move[]} moves That seat's legal moves.
 * @property {() => Position | Promise<Position>} imagine Gives a new position each time, which the search uses up.
 * @property {number} horizon How many random moves are played before a position is valued.
 */

/** @typedef {{random: () => number, playouts: number, timeLeft: () => number}} Effort `playouts` is for each legal move. */
/** @typedef {{tries: number, offers: number, total: number, next?: Node}} Tally `offers` is how often the move was legal. */
/** @typedef {Map<string, Tally>} Node */

const EFFORTS = { easy: { playouts: 3, ms: 100 }, normal: { playouts: 60, ms: 500 }, hard: { playouts: 3000, ms: 2000 } };
const FEWEST_PLAYOUTS = 3;
const EXPLORATION = 1.2;
/** For each move, so that a quick win beats a slow one. */
const DISCOUNT = 0.995;

// Taken now, since in a worker the rules get their own.
const { random: realRandom } = Math;
const { performance } = /** @type {any} */ (globalThis);

export const LEVELS = /** @type {import("./index.js").Level[]} */ (Object.keys(EFFORTS));

/** The time starts now. @param {import("./index.js").Thinking} thinking @returns {Effort} */
export function effortOf({ level, random = realRandom, now = () => performance.now() }) {
  if (!LEVELS.includes(level)) throw new BadInput(`The level must be one of ${LEVELS.join(", ")}.`);
  const { playouts, ms } = EFFORTS[level];
  const endsAt = now() + ms;
  return { random, playouts, timeLeft: () => endsAt - now() };
}

/** @template T @param {readonly T[]} list @param {() => number} random */
export const anyOf = (list, random) => list[Math.floor(random() * list.length)];

/** @param {Problem} problem @param {Effort} effort */
export async function search({ seat, moves, imagine, horizon }, { random, playouts, timeLeft }) {
  const /** @type {Node} */ root = new Map();
  const [wanted, wholeTime] = [moves.length > 1 ? playouts * moves.length : 0, timeLeft()];
  for (let done = 0, depth = horizon, left; done < wanted && (left = timeLeft()) > 0; done++) {
    // With dear rules, a short look at every move is worth more than a long look at a few.
    const isBehind = done + 1 < (1 - left / wholeTime) * FEWEST_PLAYOUTS * moves.length;
    depth = isBehind ? depth >> 2 : Math.min(2 * depth + 1, horizon);
    const position = await imagine();
    const path = descend(root, position, seat, random);
    const value = DISCOUNT ** (path.length + playOn(position, depth, random)) * position.value();
    for (const step of path) {
      step.tally.tries++;
      step.tally.total += step.seat === 0 ? value : -value;
    }
  }
  // The most tried move, and among those the best.
  const merits = moves.map((move) => {
    const { tries, total } = tallyOf(root, seat, move);
    return tries && tries + total / tries / 3;
  });
  const best = merits.reduce((a, b) => Math.max(a, b));
  return [...anyOf(moves.filter((_, index) => merits[index] === best), random)];
}

/** @param {Node} node @param {Seat} seat @param {Move} move */
function tallyOf(node, seat, move) {
  let key = String(seat);
  for (const number of move) key += ` ${number}`;
  let tally = node.get(key);
  if (!tally) node.set(key, (tally = { tries: 0, offers: 0, total: 0, next: undefined }));
  return tally;
}

/**
 * Plays to the edge of the tree, and adds a node there. Of two moves at once, the tree follows the searcher's.
 * @param {Node} root @param {Position} position @param {Seat} searcher @param {() => number} random
 */
function descend(root, position, searcher, random) {
  const path = [];
  for (let /** @type {Node | undefined} */ node = root; node; ) {
    const /** @type {Node} */ here = node;
    const steps = position.turn().flatMap((seat) => select(here, seat, position.moves(seat), random) ?? []);
    if (steps.length === 0) break;
    for (const [index, { seat, move }] of steps.entries()) {
      if (index === 0 || position.turn().includes(seat)) position.play(seat, move);
    }
    path.push(...steps);
    const { tally } = steps.find(({ seat }) => seat === searcher) ?? steps[0];
    node = tally.next;
    tally.next ??= new Map();
  }
  return path;
}

/** An untried move, or else the best by UCB1. @param {Node} node @param {Seat} seat @param {readonly Move[]} moves @param {() => number} random */
function select(node, seat, moves, random) {
  let best = null;
  for (const move of moves) {
    const tally = tallyOf(node, seat, move);
    const { tries, total } = tally;
    tally.offers++;
    const promise = tries ? total / tries + EXPLORATION * Math.sqrt(Math.log(tally.offers) / tries) : 100 + random();
    if (!best || promise > best.promise) best = { seat, move, tally, promise };
  }
  return best;
}

/** Gives how many random moves it played. @param {Position} position @param {number} most @param {() => number} random */
function playOn(position, most, random) {
  for (let played = 0; played < most; played++) {
    const [seat] = position.turn();
    const move = seat === undefined ? undefined : anyOf(position.moves(seat), random);
    if (!move) return played;
    position.play(seat, move);
  }
  return most;
}
