// Ranked rounds in the browser's storage, which every tab reads afresh.
//
// A round's head is under `round-ID`, and its log in parts under `round-ID-0` and so on. So no two rounds share a
// key, and saving a move costs the same however long the log is.

import { Stored, storedKeys } from "./storage.js";

/** @typedef {import("./types.js").Head} Head */
/** @typedef {number[]} Move */

const VERSION = 1;
const PART_MOVES = 500;
const HEAD_KEY = /^round-([^-]+)$/;

/** @type {Map<string, SavedRound>} */
const opened = new Map();

export class SavedRound {
  #head;
  /** @type {Stored[]} */
  #parts = [];

  /** There is one for each round, since it may be all that holds a round while storage is off. @param {string} id */
  static of(id) {
    const saved = opened.get(id) ?? new SavedRound(id);
    opened.set(id, saved);
    return saved;
  }

  /** Of every game. */
  static all() {
    const ids = storedKeys().flatMap((key) => HEAD_KEY.exec(key)?.[1] ?? []);
    return [...new Set([...ids, ...opened.keys()])].map(SavedRound.of).filter((saved) => saved.head);
  }

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.#head = new Stored(`round-${id}`, VERSION, null);
  }

  /** @returns {Head | null} */
  get head() {
    return this.#head.get();
  }

  /** @returns {Move[]} */
  get moves() {
    const length = this.head?.length ?? 0;
    return this.#partsFor(length)
      .flatMap((part) => part.get())
      .slice(0, length);
  }

  /** @param {Omit<Head, "length" | "revision">} head @param {Move[]} moves */
  create(head, moves) {
    this.#writeParts(moves, 0);
    this.#head.set({ ...head, length: moves.length, revision: 0 });
  }

  /** @param {Partial<Head>} changes */
  update(changes) {
    const { head } = this;
    if (head) this.#head.set({ ...head, ...changes });
  }

  /**
   * Gives the new revision. The moves before `from` are taken to be saved already.
   * @param {Move[]} moves @param {number} from @param {Partial<Head>} [changes]
   */
  saveMoves(moves, from, changes) {
    const revision = Math.random();
    this.#writeParts(moves, from);
    this.update({ ...changes, length: moves.length, revision });
    return revision;
  }

  remove() {
    const parts = storedKeys().filter((key) => key.startsWith(`round-${this.id}-`));
    [this.#head, ...parts.map((key) => new Stored(key, VERSION, []))].forEach((stored) => stored.remove());
    opened.delete(this.id);
  }

  /** Calls back when another tab may have changed it. @param {() => void} listener */
  onChange(listener) {
    return this.#head.onChange(listener);
  }

  /** @param {Move[]} moves @param {number} from */
  #writeParts(moves, from) {
    const parts = this.#partsFor(moves.length);
    for (let index = Math.floor(from / PART_MOVES); index < parts.length; index++) {
      parts[index].set(moves.slice(index * PART_MOVES, (index + 1) * PART_MOVES));
    }
  }

  /** @param {number} length */
  #partsFor(length) {
    const count = Math.ceil(length / PART_MOVES);
    while (this.#parts.length < count) {
      this.#parts.push(new Stored(`round-${this.id}-${this.#parts.length}`, VERSION, []));
    }
    return this.#parts.slice(0, count);
  }
}
