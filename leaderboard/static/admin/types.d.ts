import type { Player } from "../ui/ranking.js";

export type Action = "hide" | "restore" | "approve" | "unapprove" | "dismiss" | "remove";
export type MarkKind = "top_place" | "report" | "held_name" | "odd_signals" | "near_copy" | "staged";

export interface Subject {
  kind: "entry" | "wallet" | "card" | "event" | "room";
  name: string;
  wallets: string[];
  title: string;
  game: string | null;
  score: number | null;
}

export interface Mark {
  kind: MarkKind;
  detail: string;
  marked_at: number;
  related: string | null;
}

export interface Item {
  subject: Subject;
  players: Player[];
  hidden: boolean;
  hidden_through: string[];
  reviewed: boolean;
  marks: Mark[];
  accepted_at: number | null;
  result: "win" | "draw" | "loss" | null;
  reporters: Record<string, Player>;
}

export interface Place {
  tournament: string;
  title: string;
  player: Player;
}

export interface Decision {
  reviewed_at: number;
  action: Action;
  subject: string;
  reason: string;
  moderator: string | null;
  player: Player | null;
}

export interface Page<Row> {
  total: number;
  size: number;
  rows: Row[];
}

export interface Verdict extends Record<string, any> {
  game: string;
  stats?: Record<string, number>;
  signals: Record<string, number>;
}

/** An entry, with all that its replay needs. */
export interface Played {
  item: Item;
  verdict: Verdict;
  moves: number[][];
}

/** What the desk sends to its frame. */
export interface Framed {
  players: Player[];
  verdict: Verdict;
  moves: number[][];
  withReplay: boolean;
  look: import("../ui/looks/types.js").Choice;
}

export interface Case {
  item: Item;
  verdict: Verdict | null;
  moves: number[][] | null;
  decisions: Decision[];
  places: Place[];
}

export interface Asked {
  argument: string;
  signal: AbortSignal;
}
