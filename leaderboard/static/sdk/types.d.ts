// What the SDK's modules share. None of it is public.

import type { Head } from "../ui/types.js";
import type { Manifest, Move, Options, Verdict } from "./index.js";
import type { Ended, MatchScreens } from "./live/types.js";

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
  finish(): { score: number | null; outcome?: { duration_ms: number } };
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
  /** Keeps the page's styles and an element of the SDK apart. A page with the site's own styles needs none. */
  isolate?(element: HTMLElement): HTMLElement;
  /** A game for two has this, on its own page. */
  match?: MatchScreens;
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
  draw(position: number): void;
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
}

/** Where a round's moves are played: in the page, or for a hidden game by the verifier. */
export interface Play {
  readonly moves: Move[];
  readonly tick: number;
  readonly over: boolean;
  readonly state: any;
  readonly view: any;
  readonly score: number | null;
  /** A move or a view is on its way. */
  readonly busy: boolean;
  advanceTo(tick: number): void;
  play(move: Move): string | null | Promise<string | null>;
  /** Takes up a log that another tab wrote, or the part of its own that counts. */
  adopt(moves: Move[]): void;
  finish(): Result;
}

export type { Head, Manifest, Move, Options, Verdict };
