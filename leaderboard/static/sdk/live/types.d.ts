import type { Outcome } from "../../../rules/runner/index.js";
import type { GameDefinition } from "../types.js";
import type { LobbySettings, MatchPlayer } from "./matches.js";

export type { Outcome };

/** A game for two, as every page knows it. */
export interface MatchDefinition extends GameDefinition {
  manifest: GameDefinition["manifest"] & { turn_ms?: number; description?: string | null; archived?: boolean };
  /** Its page on the site. */
  pagePath: string;
  /** Who made a move of its log, and the numbers that they gave. */
  readMove(move: number[], index: number): { seat: number; numbers: number[] };
  /** The host numbers a move by its place in the log, and not among its sender's own. */
  numbersAllMoves?: boolean;
  /** A folder's rules, for showing a move at once and for replays. */
  startMatch?(setup: Record<string, unknown>): Promise<Position>;
  computer?: Computer;
}

/** The same on its own page. `wrap` gives a part the SDK's styles, on a page that lacks them. */
export interface PageGame extends MatchDefinition {
  screens: Screens;
  /** Holds the page's stage between matches, where the page can still find it. */
  backstage: HTMLElement;
  wrap(content: unknown): HTMLElement;
}

/** What a page gives the screens around its matches. */
export interface Screens extends Required<Omit<LobbySettings, "stage">> {
  stage?: HTMLElement;
  onMatch(match: any): unknown;
  /** What a player agrees to, in a sentence or two. */
  terms: string;
  /** A picture for the top of a screen, which moves while `waiting`. */
  emblem(waiting: boolean): Element | null;
  /** `kind` is the first screen's class, and `practice` a link. */
  home: { kind: string; picture(): Element | null; tagline: string; practice?: string };
  /** The name of each `ending`. */
  endings: Record<string, string>;
  /** Where each player sees themselves in the first seat's place: a move's numbers as the second seat sees them. */
  mirror?(numbers: number[]): number[];
  stillBoard?(board: string): Element;
  help?(visit: Visit): Element;
}

export type Describe = (match: any) => { headline?: Node; details?: Node };

/** As much of the runner's match as the SDK uses. */
export interface Position {
  readonly moves: readonly (readonly number[])[];
  readonly tick: number;
  readonly state: any;
  readonly turn: readonly number[];
  readonly over: boolean;
  readonly listsMoves: boolean;
  /** Takes `[tick, seat, …numbers]`. */
  play(move: number[]): { rule: string } | null;
  view(seat: number | null): any;
  score(seat: number): number;
  legalMoves(seat: number): number[][];
  outcome(): Outcome;
}

export interface Computer {
  start(setup: Record<string, unknown>): Promise<Position>;
  thinker(signal: AbortSignal): Thinker;
}

export type Thinker = (question: { setup: object; moves: number[][]; seat: number; level: string }) => Promise<number[]>;

export interface Visit {
  argument: string;
  signal: AbortSignal;
}

/** What a match's socket has said, from the ready check to a rematch. `changes` has a "change" after each word. */
export interface Meeting {
  game: PageGame;
  id: string;
  send: Send;
  state: State;
  rematch: { waiting: boolean[]; match_id: string | null; status: Status | null } | null;
  connected: boolean;
  changes: EventTarget;
}

export interface Reading {
  clock_ms: number;
  paused: boolean;
  /** How long the answer to a ping took. */
  tripMs?: number;
}

export interface Player {
  wallet: string;
  guest: boolean;
  card: { tag: string; colour: string; motto: string } | null;
}

export type Seated = Player & MatchPlayer;

export type Status = "ready_check" | "called_off" | "playing" | "signing" | "verified" | "unrecorded";

/** The host's `State`. */
export interface State extends Reading {
  seat: number | null;
  turn: number[];
  due_ms: number | null;
  moves_made: number | null;
  view: unknown;
  scores: number[] | null;
  ratings: (number | null)[];
  can_abort: boolean;
  aborted_by: number | null;
  resign_message: string | null;
  absent: boolean[] | null;
  players: Player[];
  present: boolean[];
  watchers: number;
  setup: Record<string, unknown>;
  moves_from: number;
  moves: number[][];
  status: Status;
  origin: { kind: string; id: string | null };
  ready: boolean[];
  ready_within_ms: number | null;
  declined_by: number | null;
  interrupted: boolean;
  outcome: Outcome | null;
  ticket: Ticket | null;
  signed: boolean[];
  held_up: boolean;
  renewed: boolean;
  witnessed: boolean;
}

export interface Ticket {
  id: string;
  text: string;
  message_template: string;
}

export interface Ended {
  players: (Player & Partial<MatchPlayer>)[];
  moves: number[][];
  outcome: Outcome;
  /** Null until that is known. */
  rated?: boolean | null;
}

export interface Result {
  ticket_id: string;
  accepted_at: number;
  witnessed: boolean;
  rated: boolean;
  seats: { player: Player; rating: number; change: number }[];
  outcome: Outcome;
  moves: number[][];
  unrated_because: string | null;
  setup?: Record<string, unknown>;
  seed?: number;
}

export interface Standing {
  player: Player;
  rank: number;
  rating: number;
  wins: number;
  draws: number;
  losses: number;
}

export type Send = (message: { type: string; [field: string]: unknown }) => void;
