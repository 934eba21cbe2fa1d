// Guesses at what a hidden game hides. A guess is a value for each `Math.random` and a move for each of the rival's.
// It fits if playing it shows the seat all that it has really seen. This file is never given anything else.

import { seriesOf } from "./position.js";
import { anyOf } from "./search.js";

/** @typedef {import("../runner/index.js").Move} Move */
/** @typedef {import("../runner/index.js").Seat} Seat */
/** @typedef {import("./position.js").FolderPosition} FolderPosition */

/**
 * @typedef {object} Memory What one seat knows of a match.
 * @property {Seat} seat
 * @property {{tick: number, seat: Seat, move: Move | null}[]} steps The rival's have no move.
 * @property {string[]} sights What it saw at the start, and after each step.
 */

/** @typedef {{draws: number[], moves: (Move | undefined)[]}} Guess What is missing is chosen when it is first needed. */
/** @typedef {{step: number, distance: number, drawn: number[]}} Misfit `drawn` is the count of draws up to each sight. */

const MOST_TRIALS = 200_000;
/** How much worse a guess may get by chance, which takes it out of a dead end. */
const TEMPERATURE = 0.4;
/** How often a change that mends this sight is kept, though it spoils an earlier one. */
const BOLDNESS = 0.1;

export class Guesser {
  /** Kept from one move to the next, when most of it still fits. @type {Guess} */
  #guess = { draws: [], moves: [] };
  #start;

  /** @param {(series: import("../runner/chance.js").Series) => Promise<FolderPosition>} start */
  constructor(start) {
    this.#start = start;
  }

  /** Changes the guess until it fits, the earliest sight first. Gives whether it does. @param {Memory} memory @param {import("./search.js").Effort} effort */
  async fit(memory, { random, hasTime }) {
    let { misfit } = await this.#play(this.#guess, memory, random);
    for (let trials = 0; misfit && trials < MOST_TRIALS && hasTime(); trials++) {
      const { step, distance } = misfit;
      const changed = changeOf(this.#guess, memory, misfit, random);
      // Most changes are no help, which that one sight is enough to show.
      const there = (await this.#play(changed, memory, random, step, step)).misfit;
      if (there && (there.step < step || there.distance > distance - TEMPERATURE * Math.log(random()))) continue;
      const first = (await this.#play(changed, memory, random)).misfit;
      if (first && first.step < step && (there || random() > BOLDNESS)) continue;
      [this.#guess, misfit] = [changed, first];
    }
    return !misfit;
  }

  /** The present position by a guess that fits. Each call tries to move on to another. @param {Memory} memory @param {() => number} random */
  async imagine(memory, random) {
    const changed = copyOf(this.#guess);
    if (random() < 0.8) delete changed.draws[Math.floor(random() * changed.draws.length)];
    if (random() < 0.5) forgetMove(changed, memory, memory.steps.length, random);
    const { position, misfit } = await this.#play(changed, memory, random);
    if (misfit) return (await this.#play(this.#guess, memory, random, Infinity)).position;
    this.#guess = changed;
    return position;
  }

  /**
   * Plays a guess, and fills it in, until it differs from one of the sights `from` to `to`.
   * @param {Guess} guess @param {Memory} memory @param {() => number} random
   * @returns {Promise<{position: FolderPosition, misfit: Misfit | null}>}
   */
  async #play(guess, { seat, steps, sights }, random, from = 0, to = steps.length) {
    const anyDraw = seriesOf(random);
    const position = await this.#start((place) => (guess.draws[place] ??= anyDraw(place)));
    const drawn = [];
    for (let step = 0; step <= to; step++) {
      const isPlayed = step === 0 || playStep(position, guess, steps, step - 1, random);
      drawn.push(position.drawn);
      if (!isPlayed) return { position, misfit: { step, distance: Infinity, drawn } };
      const sight = step < from ? sights[step] : position.seenBy(seat);
      if (sight === sights[step]) continue;
      return { position, misfit: { step, distance: distanceOf(JSON.parse(sights[step]), JSON.parse(sight)), drawn } };
    }
    return { position, misfit: null };
  }
}

/**
 * Gives whether it could be played.
 * @param {FolderPosition} position @param {Guess} guess @param {Memory["steps"]} steps @param {number} index @param {() => number} random
 */
function playStep(position, guess, steps, index, random) {
  const { tick, seat, move } = steps[index];
  if (!position.turn().includes(seat)) return false;
  if (move) return position.play(seat, move, tick);
  const guessed = guess.moves[index];
  if (guessed && position.play(seat, guessed, tick)) return true;
  const other = anyOf(position.moves(seat), random);
  return Boolean(other) && position.play(seat, (guess.moves[index] = [...other]), tick);
}

/** @param {Guess} guess @returns {Guess} */
const copyOf = ({ draws, moves }) => ({ draws: draws.slice(), moves: moves.slice() });

/** Forgets a draw, a move of the rival's, or both. @param {Guess} guess @param {Memory} memory @param {Misfit} misfit @param {() => number} random */
function changeOf(guess, memory, { step, drawn }, random) {
  const changed = copyOf(guess);
  const kind = random();
  if (kind < 0.9) {
    const first = random() < 0.3 && drawn[step - 1] < drawn[step] ? drawn[step - 1] : 0;
    do delete changed.draws[first + Math.floor(random() * (drawn[step] - first))];
    while (random() < 0.2);
  }
  if (kind > 0.4) {
    do forgetMove(changed, memory, step, random);
    while (random() < 0.2);
  }
  return changed;
}

/** Most often the rival's last move before a sight. @param {Guess} guess @param {Memory} memory @param {number} step @param {() => number} random */
function forgetMove(guess, { steps }, step, random) {
  const rivals = [...steps.keys()].filter((index) => index < step && !steps[index].move);
  if (rivals.length > 0) guess.moves[random() < 0.7 ? rivals[rivals.length - 1] : anyOf(rivals, random)] = undefined;
}

/** How many values differ. An item that is in a list but out of place, as in a sorted hand, counts less. @param {any} wanted @param {any} given @returns {number} */
function distanceOf(wanted, given) {
  if (Object(wanted) !== wanted || Object(given) !== given) return wanted === given ? 0 : 1;
  let distance = 0;
  for (const key in given) if (!(key in wanted)) distance++;
  for (const key in wanted) {
    const apart = distanceOf(wanted[key], given[key]);
    const isElsewhere = apart > 0 && Array.isArray(given) && given.some((item) => isSame(wanted[key], item));
    distance += isElsewhere ? 0.1 : apart;
  }
  return distance;
}

/** @param {any} one @param {any} other @returns {boolean} */
function isSame(one, other) {
  if (Object(one) !== one || Object(other) !== other) return one === other;
  for (const key in one) if (!isSame(one[key], other[key])) return false;
  return Object.keys(one).length === Object.keys(other).length;
}
