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

/**
 * What is missing is chosen when it is first needed.
 * @typedef {object} Guess
 * @property {(number | undefined)[]} draws
 * @property {(number | undefined)[]} moves For each step, how far down the rival's legal moves it went, from 0 to 1.
 */

/** @typedef {{part: keyof Guess, index: number}} Place */
/** @typedef {{step: number, sight: string, distance: number, drawn: number}} Misfit The first sight that differs. */

const MOST_TRIALS = 50_000;
/** How much worse a guess may get by chance, which takes it out of a dead end. */
const TEMPERATURE = 0.15;
/** After so many trials for each draw and step, with no progress, a change is kept whatever it spoils. */
const PATIENCE = 10;
/** How often a change that mends this sight is kept, though it spoils an earlier one. */
const BOLDNESS = 0.1;
/** How often a place is tried again, where it changed what is wrong without mending it. */
const PERSISTENCE = 0.97;
const UNSEEN_TRIALS = 2;

export class Guesser {
  /** Kept from one move to the next, when most of it still fits. @type {Guess} */
  #guess = { draws: [], moves: [] };
  /** For each draw, how often a change to it went unseen, unless one was seen. @type {number[]} */
  #unseen = [];
  #start;
  #compared = { wanted: "", parsed: null, distances: /** @type {Map<string, number>} */ (new Map()) };

  /** @param {(series: import("../runner/chance.js").Series) => Promise<FolderPosition>} start */
  constructor(start) {
    this.#start = start;
  }

  /** Changes the guess until it fits, the earliest sight first. Gives whether it does. @param {Memory} memory @param {import("./search.js").Effort} effort */
  async fit(memory, { random, timeLeft }) {
    this.#unseen = [];
    let { misfit } = await this.#play(this.#guess, memory, random);
    /** @type {Place | null} */
    let suspect = null;
    for (let trials = 0, stuck = 0; misfit && trials < MOST_TRIALS && timeLeft() > 0; trials++, stuck++) {
      const { step, sight, distance, drawn } = misfit;
      const /** @type {Place} */ place = suspect && random() < PERSISTENCE ? suspect : anyPlace(memory, step, drawn, random);
      const changed = without(this.#guess, place);
      // Most changes are no help, which that one sight is enough to show.
      const there = (await this.#play(changed, memory, random, step, step)).misfit;
      const isAsBad = there?.step === step && there.distance === distance;
      if (place !== suspect) suspect = isAsBad && there.sight !== sight ? place : null;
      const isPatient = stuck < PATIENCE * (drawn + step);
      if (isPatient && there && (there.step < step || there.distance > distance - TEMPERATURE * Math.log(random()))) continue;
      const first = (await this.#play(changed, memory, random)).misfit;
      if (isPatient && first && first.step < step && (there || random() > BOLDNESS)) continue;
      if (first?.step !== step || first.distance !== distance) [suspect, stuck] = [null, 0];
      [this.#guess, misfit] = [changed, first];
    }
    return !misfit;
  }

  /** The present position by a guess that fits. Each call tries to move on to another. @param {Memory} memory @param {() => number} random */
  async imagine(memory, random) {
    const { draws } = this.#guess;
    const alone = random() < 0.5 ? anyPlace(memory, memory.steps.length, draws.length, random) : null;
    // Draws that have never shown, such as those for the rest of a deck, are all changed at once.
    const changed = alone
      ? without(this.#guess, alone)
      : { ...this.#guess, draws: draws.map((draw, index) => (this.#unseen[index] >= UNSEEN_TRIALS ? undefined : draw)) };
    const { position, misfit } = await this.#play(changed, memory, random);
    if (alone?.part === "draws") this.#unseen[alone.index] = misfit ? -Infinity : (this.#unseen[alone.index] ?? 0) + 1;
    if (misfit) return (await this.#play(this.#guess, memory, random, Infinity)).position;
    this.#guess = changed;
    return position;
  }

  /** Most trials show something that an earlier one showed. @param {string} wanted @param {string} given */
  #distance(wanted, given) {
    if (wanted !== this.#compared.wanted) this.#compared = { wanted, parsed: JSON.parse(wanted), distances: new Map() };
    const { parsed, distances } = this.#compared;
    const distance = distances.get(given) ?? distanceOf(parsed, JSON.parse(given));
    distances.set(given, distance);
    return distance;
  }

  /**
   * Plays a guess, and fills it in, until it differs from one of the sights `from` to `to`.
   * @param {Guess} guess @param {Memory} memory @param {() => number} random
   * @returns {Promise<{position: FolderPosition, misfit: Misfit | null}>}
   */
  async #play(guess, { seat, steps, sights }, random, from = 0, to = steps.length) {
    const anyDraw = seriesOf(random);
    const position = await this.#start((place) => (guess.draws[place] ??= anyDraw(place)));
    for (let step = 0; step <= to; step++) {
      const isPlayed = step === 0 || playStep(position, steps[step - 1], () => (guess.moves[step - 1] ??= random()));
      const sight = !isPlayed ? "" : step < from ? sights[step] : position.seenBy(seat);
      if (sight === sights[step]) continue;
      const distance = isPlayed ? this.#distance(sights[step], sight) : Infinity;
      return { position, misfit: { step, sight, distance, drawn: position.drawn } };
    }
    return { position, misfit: null };
  }
}

/** Gives whether it could be played. @param {FolderPosition} position @param {Memory["steps"][0]} step @param {() => number} guessed */
function playStep(position, { tick, seat, move }, guessed) {
  const played = position.turn().includes(seat) && (move ?? anyOf(position.moves(seat), guessed));
  return Boolean(played) && position.play(seat, /** @type {Move} */ (played), tick);
}

/** @param {Guess} guess @param {Place} place */
function without({ draws, moves }, { part, index }) {
  const copy = { draws: draws.slice(), moves: moves.slice() };
  copy[part][index] = undefined;
  return copy;
}

/**
 * A draw or a move of the rival's that comes before a sight. Of the moves, it is most often the last.
 * @param {Memory} memory @param {number} step @param {number} drawn @param {() => number} random @returns {Place}
 */
function anyPlace({ steps }, step, drawn, random) {
  const rivals = [...steps.keys()].filter((index) => index < step && !steps[index].move);
  if (rivals.length === 0 || (drawn > 0 && random() < 0.75)) return { part: "draws", index: Math.floor(random() * drawn) };
  return { part: "moves", index: random() < 0.6 ? rivals[rivals.length - 1] : anyOf(rivals, random) };
}

/** How many values differ. @param {any} wanted @param {any} given @returns {number} */
function distanceOf(wanted, given) {
  if (Object(wanted) !== wanted || Object(given) !== given) return wanted === given ? 0 : 1;
  let distance = 0;
  for (const key in given) if (!(key in wanted)) distance++;
  for (const key in wanted) distance += distanceOf(wanted[key], given[key]);
  return distance;
}
