// Everything declared here is public. Fields that the verifier also gives keep its snake_case names.

import type { Log, Move, Outcome } from "../index.js";

export { BadInput } from "../index.js";
export type { Log, Move, Outcome };

/** A folder's `game.json`, with its defaults filled in. */
export interface Manifest {
  name: string;
  title: string;
  best: "high" | "low";
  unit: string;
  ticks_per_s: number;
  clock_ms: number;
  real_time: boolean;
  max_moves: number;
  move_numbers: number;
  work: number;
  /** Each option's allowed words, the default first. */
  options: Record<string, string[]>;
  hidden: boolean;
  players: 1 | 2;
  /** In a match, how long after the last move the next is due. */
  turn_ms: number;
  /** The figures that a round has beside its score. */
  stats: Record<string, { title?: string; unit?: string; decimals?: number; best?: "high" | "low" }>;
  /** The score 1234 with 2 is shown as 12.34. */
  decimals: number;
}

/** Each option, and the `seed` or a hidden game's `secret`. Other fields are ignored, so a ticket will do. */
export type Setup = Record<string, unknown>;

/** What a game's `rules.js` exports. */
export interface Rules<State = any> {
  start(setup: any): State;
  /** Gives the name of the rule that the move breaks, if it breaks one. */
  play(state: State, move: Move): string | null | undefined | void;
  score(state: State): number | null;
  over?(state: State): boolean;
  tick?(state: State): void;
  view?(state: State): unknown;
  /** A whole number for each of the `stats` in `game.json`. */
  stats?(state: State): Record<string, number>;
}

/** Seat 0 is the ticket's `wallet`, and seat 1 its `opponent`. */
export type Seat = 0 | 1;

/** What the `rules.js` of a game for two exports. A move is `[tick, seat, …numbers]`. */
export interface MatchRules<State = any> extends Pick<Rules<State>, "start" | "play"> {
  /** The seats that owe a move. */
  turn(state: State): readonly number[];
  over(state: State): boolean;
  score(state: State, seat: Seat): number;
  /** `seat` is null for a watcher. */
  view?(state: State, seat: Seat | null): unknown;
  /** The legal moves, without tick and seat. */
  moves?(state: State, seat: Seat): readonly Move[];
}

export interface IllegalMove {
  /** Its place in the log. */
  move: number;
  rule: string;
  detail: string;
  /** The view that it was tried on, as JSON. */
  board: string;
}

/** As `POST /v1/replay` answers. */
export type Answer =
  | { verdict: "accept"; score: number; outcome: Outcome; signals: Record<string, number>; stats?: Record<string, number> }
  | ({ verdict: "reject"; score: null; reason: "illegal_move" } & IllegalMove);

/** One play of a game, in a fresh copy of its rules. What the rules throw, these methods throw. */
export interface Round<State = any, View = any> {
  /** The legal moves so far: the log to post. */
  readonly moves: Log;
  /** The ticks that have run, or for a game without `tick` the last move's tick. No move can be earlier. */
  readonly tick: number;
  /** Whether the rules say that the game is over. */
  readonly over: boolean;
  /** Whether it is over, or has run to the end of its clock. */
  readonly ended: boolean;
  /** What `start` gave, to read and never to change. A WebAssembly game's is its instance's exports. */
  readonly state: State;
  /** Runs the ticks before the move, and then plays and logs it, unless it is illegal. */
  play(move: Move): IllegalMove | null;
  /** Runs ticks until `tick` of them have run, or the game ends. A game without `tick` has none to run. */
  advanceTo(tick: number): void;
  /** Plays those moves of a recorded log that are not yet played and not after `tick`, and advances to it. */
  follow(log: Log, tick?: number): IllegalMove | null;
  score(): number | null;
  /** Null for a game without `view`. */
  view(): View;
  /** Runs the ticks that are left, and answers as the verifier will for `moves`. */
  finish(): Answer;
}

/** One play of a game for two. `[tick, seat]` alone resigns. */
export interface Match<State = any, View = any>
  extends Pick<Round<State, View>, "moves" | "tick" | "state" | "play" | "follow" | "finish"> {
  /** The seats that owe a move: none once it is over. */
  readonly turn: Seat[];
  /** Whether the rules say that it is over, or a seat has resigned. */
  readonly over: boolean;
  /** Whether the rules export `moves`. */
  readonly listsMoves: boolean;
  /** Without tick and seat. A seat that owes no move has none. */
  legalMoves(seat: Seat): number[][];
  score(seat: Seat): number;
  /** With no seat, a watcher's. Null for a game without `view`. */
  view(seat?: Seat | null): View;
  /** How the match ends if nobody moves again. */
  outcome(): Outcome;
}

/** `start` gives a `Match` where `players` is 2. */
export interface Game<State = any, View = any, Play = Round<State, View>> {
  readonly manifest: Manifest;
  /** Rejects with `BadInput` for a setup that the verifier refuses. */
  start(setup: Setup): Promise<Play>;
  replay(setup: Setup, log: Log): Promise<Answer>;
}

export type MatchGame<State = any, View = any> = Game<State, View, Match<State, View>>;

export interface Hints {
  rules?: "rules.js" | "rules.wasm";
}

/**
 * Loads a game from its folder's address, or in Node from its path.
 * Naming the `rules` file saves a request that looks for it.
 */
export function loadGame<State = any, View = any, Play = Round<State, View>>(
  folder: string | URL,
  hints?: Hints,
): Promise<Game<State, View, Play>>;
