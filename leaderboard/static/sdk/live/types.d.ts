import type { Outcome } from "../../../rules/runner/index.js";
import type { GameDefinition } from "../types.js";

export type { Outcome };

export type MatchGame = GameDefinition & Required<Pick<GameDefinition, "match">>;

/** What a game gives the screens around its matches. */
export interface MatchScreens {
  /** The page's path, for links. */
  page: string;
  /** The header's links: each label's path. */
  links: Record<string, string>;
  /** What a player agrees to, in a sentence or two. */
  terms: string;
  /** A picture for the top of a screen, which moves while `waiting`. */
  emblem(waiting: boolean): Element;
  /** `kind` is the first screen's class, and `practice` a link. */
  home: { kind: string; picture(): Element; tagline: string; practice: string };
  /** Each seat's class. */
  colours: string[];
  /** The name of each `ending`. */
  endings: Record<string, string>;
  stillBoard(board: string): Element;
  arena(match: OpenMatch, host: Host): Arena;
  help(visit: Visit): Element;
}

export interface Visit {
  argument: string;
  signal: AbortSignal;
}

/** A match that has started, as this page first saw it. A watcher has no seat. */
export interface OpenMatch {
  game: MatchGame;
  id: string;
  seat: number | null;
  state: State;
  signal: AbortSignal;
}

export interface Host {
  move(index: number, path: number[]): void;
  sign(signature: unknown): void;
}

/** Draws a match from its start to its result. */
export interface Arena {
  element: Element;
  update(state: State): void;
  setClock(reading: Reading): void;
  refused(reason: string): void;
  /** Until the next state, the page knows neither what the other has done nor who is there. */
  loseTouch(): void;
  focus(): void;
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

export type Status = "ready_check" | "called_off" | "playing" | "signing" | "verified" | "unrecorded";

/** The host's `State`. */
export interface State extends Reading {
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
  final: boolean;
}

export interface Ticket {
  id: string;
  text: string;
  message_template: string;
}

export type EndedState = State & { outcome: Outcome; ticket: Ticket };

/** A match that has ended, with its result on the ladder once there is one. */
export interface Ended {
  players: Player[];
  moves: number[][];
  outcome: Outcome;
  result: Result | null;
}

export interface Result {
  ticket_id: string;
  accepted_at: number;
  witnessed: boolean;
  rated: boolean;
  seats: { player: Player; rating: number; change: number }[];
  outcome: Outcome;
  moves: number[][];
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

export type Send = (message: { type: string }) => void;
