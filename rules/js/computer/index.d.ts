// A computer opponent. It thinks without a pause, so a page imports this in a module worker.

import type { Hints, Log, Seat, Setup } from "../runner/index.js";

export type Level = "easy" | "normal" | "hard";
export const LEVELS: readonly Level[];

/** With a seeded `random` and a `now` that stands still, the same question gets the same answer on any machine. */
export interface Thinking {
  level: Level;
  random?: () => number;
  /** In milliseconds. */
  now?: () => number;
}

export interface Computer {
  /**
   * Gives a move for a seat that owes one, without tick and seat. Of a hidden game, the search is given only
   * that seat's views and its own moves. Ask one question at a time.
   */
  choose(question: Thinking & { setup: Setup; moves: Log; seat: Seat }): Promise<number[]>;
}

/** For a game for two whose rules export `moves`. In a worker, the rules take over `Math.random` and `Date`. */
export function loadComputer(folder: string | URL, hints?: Hints): Promise<Computer>;

/** Gives `[from, to, …]` for the side that is to move after a log of Beads. */
export function chooseBeadsMove(question: Thinking & { moves: Log }): Promise<number[]>;
