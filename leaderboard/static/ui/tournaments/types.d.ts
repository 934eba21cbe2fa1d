import type { Player } from "../ranking.js";

export type { Player };

/** Times are Unix milliseconds. */
export interface Summary {
  id: string;
  /** Null where a review has hidden it. */
  title: string | null;
  game: string;
  format: "swiss" | "knockout";
  phase: "coming" | "running" | "finished" | "cancelled" | "too_few";
  round: number;
  rounds: number | null;
  starts_at: number;
  check_in_at: number;
  capacity: number;
  players: number;
}

export interface Entrant {
  wallet: string;
  player: Player;
  status: "signed_up" | "checked_in" | "withdrawn" | "removed";
  seed: number | null;
  rating: number | null;
}

export interface Pairing {
  round: number;
  board: number;
  game: number;
  first: string;
  /** Null for a bye. */
  second: string | null;
  stage: "waiting" | "called" | "playing" | "over";
  result: "first" | "second" | "draw" | "neither" | null;
  walkover: boolean;
  hidden: boolean;
  match_id: string | null;
  ticket_id: string | null;
}

export interface Standing {
  place: number;
  wallet: string;
  points: number;
  buchholz: number;
  direct: number;
}

export type RoundResult = "win" | "draw" | "loss" | "bye" | "walkover_win" | "walkover_loss" | "hidden" | "to_come";

export interface Tournament extends Summary {
  stamp: string;
  maker: Player | null;
  entrants: Entrant[];
  standings: Standing[];
  /** By wallet, and then by round. Null where the player was not paired. */
  results: Record<string, (RoundResult | null)[]>;
  podium: Standing[];
  pairings: Pairing[];
  unverified: number;
}

/** A player's part in a tournament that is coming or running. */
export interface Part {
  tournament: Summary;
  status: Entrant["status"];
  pairing: Pairing | null;
  opponent: Player | null;
}

export interface Paged {
  total: number;
  size: number;
}
