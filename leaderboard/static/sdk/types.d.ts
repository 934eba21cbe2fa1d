// What the SDK's modules share. None of it is public.

import type { Head } from "../ui/types.js";
import type { Manifest, Move, Options, Verdict } from "./index.js";
import type { Ended } from "./live/types.js";

export type Setup = Record<string, unknown>;

/** As much of the runner's round as the SDK uses. */
export interface Runner {
  readonly moves: readonly (readonly number[])[];
  readonly tick: number;
  readonly over: boolean;
  readonly state: any;
  play(move: Move): { rule: string } | null;
  advanceTo(tick: number): void;
  follow(log: Move[], tick: number): { rule: string } | null;
  score(): number | null;
  view(): any;
  finish(): { score: number | null; stats?: Record<string, number>; outcome?: { duration_ms: number } };
}

/** A game, as every page knows it. A folder's is made from its rules, and a built-in game exports its own. */
export interface GameDefinition {
  manifest: Manifest & { players?: 1 | 2 };
  /** What the routes of its rounds or matches start with. */
  routes: string;
  /** What players call one of its moves. */
  moveName: string;
  /** Plays a whole log, and answers as the verifier does. */
  judge(setup: Setup, moves: Move[]): any;
  /** How to step and draw a replay. The screen around it is the same for all games. */
  replay(played: Played): Picture | Promise<Picture>;
  /** The address of that picture's styles, on a page that is not the game's own. */
  styles?: string;
  /** In a game for two, the ticks that each seat took over each of its moves. */
  pauses?(moves: Move[]): number[][];

  /** A game for one player has this. */
  start?(setup: Setup): Promise<Runner>;
  /** 1 where a tick runs as its time begins, and not as it ends. */
  ticksAhead?: number;
  /** A game whose page is unchanged plays itself, in a frame, and `start` is of no use. */
  frames?: Frames;
  /** A game that keeps its own record of a player's rounds says how a final one went. */
  sumUp?(round: import("./round.js").Round): Summary;
  /** Keeps the page's styles and an element of the SDK apart. A page with the site's own styles needs none. */
  isolate?(element: HTMLElement): HTMLElement;
}

export interface Summary {
  result?: string;
  /** This browser's best score before the round. */
  bestBefore?: number;
}

export interface Frames {
  /** Loads the game for its next round. */
  prepare(): Promise<void>;
  play(setup: Setup, owner: PlayOwner): Play;
  watch(played: Pick<Played, "setup" | "moves" | "outcome">, onChange: () => void): Stepping;
}

/** The round of a game that plays itself. */
export interface PlayOwner {
  clock: { readonly elapsedMs: number };
  onChange(): void;
  /** A ranked round has this, to hear of the log's new moves. */
  onMoves?(from: number): void;
}

export type SoloGame = GameDefinition & Required<Pick<GameDefinition, "start" | "ticksAhead">>;

/** A round or a match to replay. */
export interface Played extends Ended {
  setup: Setup;
  /** The reader's seat, if they played in the match. */
  seat: number | null;
}

/** A replay's positions run from 0 to `last`. */
export interface Steps {
  last: number;
  /** How long each is shown while it plays. */
  stepMs: number;
  /** Those that follow a move, where not all do. */
  stops?: number[];
  /** What lies between two stops, if it is no move. */
  stopName?: string;
  draw(position: number): void;
  /** While this is true, the replay does not move on. */
  isWaiting?(): boolean;
}

/** A replay that a page draws for itself. */
export interface Stepping extends Steps {
  play: Position;
  hasEnded(): boolean;
  elapsedMs(): number;
  close?(): void;
}

export interface Picture extends Steps {
  element: Element;
  /** How it ended. */
  summary?: unknown;
}

export interface Result {
  /** Null where the game is not finished. */
  score: number | null;
  durationMs: number;
  stats?: Record<string, number>;
}

/** A game as it stands. */
export interface Position {
  readonly moves: Move[];
  readonly tick: number;
  readonly over: boolean;
  readonly state: any;
  readonly view: any;
  readonly score: number | null;
}

/** Where a round's moves are played: in the page, in a frame, or for a hidden game by the verifier. */
export interface Play extends Position {
  /** A move or a view is on its way. */
  readonly busy: boolean;
  /** Its own time, while it keeps one. */
  readonly elapsedMs?: number;
  /** Tells it whether the page shows it. */
  show?(isShown: boolean): void;
  advanceTo(tick: number): void;
  play(move: Move): string | null | Promise<string | null>;
  /** Takes up a log that another tab wrote, or the part of its own that counts. */
  adopt(moves: Move[]): void;
  finish(): Result;
}

export type { Head, Manifest, Move, Options, Verdict };
