import type { Player } from "../ui/ranking.js";

export type Action = "hide" | "restore" | "approve" | "unapprove" | "dismiss";
export type MarkKind = "top_place" | "report" | "held_name" | "odd_signals" | "near_copy" | "staged";

export interface Subject {
  kind: "entry" | "wallet" | "card" | "event" | "room";
  name: string;
  wallets: string[];
  title: string;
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
}

export interface Decision {
  reviewed_at: number;
  action: Action;
  subject: string;
  reason: string;
  moderator: string | null;
}

export interface Page<Row> {
  total: number;
  size: number;
  rows: Row[];
}

export interface Verdict extends Record<string, any> {
  game: string;
  signals: Record<string, number>;
}

/** An entry, with all that its replay needs. */
export interface Played {
  item: Item;
  verdict: Verdict;
  moves: number[][];
}

export interface Case {
  item: Item;
  verdict: Verdict | null;
  moves: number[][] | null;
  decisions: Decision[];
}

export interface Asked {
  argument: string;
  signal: AbortSignal;
}
