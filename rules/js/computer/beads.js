// Beads, as the search sees it. A long game with no forced end, so a position is valued by the beads on it.

import { pointsOf, START, worthOf } from "../beads/board.js";
import { Walk } from "../beads/walk.js";
import { effortOf, search } from "./search.js";

/** @typedef {import("../runner/index.js").Move} Move */
/** @typedef {import("../runner/index.js").Seat} Seat */

const SIDES = ["player", "opponent"];
const HORIZON = 2;
/** A gain of so many points is worth about three quarters of a win. */
const LARGE_GAIN = 4;

/** @type {typeof import("./index.js").chooseBeadsMove} */
export async function chooseBeadsMove({ moves, ...thinking }) {
  const now = new BeadsPosition();
  for (const [, ...path] of moves) now.play(now.seat, path);
  now.leadBefore = now.lead();
  if (now.moves().length === 0) throw new Error("The side to move has no move.");
  const imagine = () => Object.assign(new BeadsPosition(), now);
  return search({ seat: now.seat, moves: now.moves(), imagine, horizon: HORIZON }, effortOf(thinking));
}

/** A move replaces its fields and changes none, so a shallow copy is a whole one. */
class BeadsPosition {
  board = [...START];
  /** @type {Seat} */
  seat = 0;
  /** @type {(Walk | null)[]} */
  lastWalks = [null, null];
  /** @type {Move[] | null} */
  listed = null;
  leadBefore = 0;

  turn() {
    return this.moves().length > 0 ? [this.seat] : [];
  }

  moves() {
    return (this.listed ??= pointsOf(this.board, SIDES[this.seat]).flatMap((from) => this.#pathsAfter([from])));
  }

  /** @param {Seat} seat @param {Move} path */
  play(seat, path) {
    const walk = this.#walk(path);
    this.board = walk.board;
    this.lastWalks = seat === 0 ? [walk, this.lastWalks[1]] : [this.lastWalks[0], walk];
    this.seat = seat === 0 ? 1 : 0;
    this.listed = null;
  }

  lead() {
    return worthOf(this.board, SIDES[0]) - worthOf(this.board, SIDES[1]);
  }

  value() {
    if (this.moves().length === 0) return this.seat === 0 ? -1 : 1;
    return Math.tanh((this.lead() - this.leadBefore) / LARGE_GAIN);
  }

  /** A chain of jumps may stop after any of them. @param {Move} path @returns {Move[]} */
  #pathsAfter(path) {
    const paths = [];
    for (const { to, over, closed } of this.#walk(path).nextHops()) {
      if (!closed) paths.push([...path, to], ...(over === null ? [] : this.#pathsAfter([...path, to])));
    }
    return paths;
  }

  /** @param {Move} path */
  #walk([from, ...landings]) {
    const walk = new Walk(this.board, from, this.lastWalks[this.seat]);
    for (const to of landings) walk.hop(to);
    return walk;
  }
}
