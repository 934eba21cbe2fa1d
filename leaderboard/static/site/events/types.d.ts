import type { Game } from "../../ui/games.js";
import type { Player, Row } from "../../ui/ranking.js";

export type { Asked } from "../competitions/types.js";
export type { Game, Player, Row };

export interface Round {
  ticket_id: string;
  score: number;
  stats?: Record<string, number> | null;
  player: Player;
}

/** One wallet's part in an event. */
export interface Part {
  tries_left: number;
  scores: (number | null)[];
  given_back: number;
  rank: number | null;
  best: Round | null;
  removed: boolean;
  streak: number | null;
}

export interface SiteEvent {
  id: string;
  kind: "daily" | "community" | "challenge";
  phase: "coming" | "running" | "closing" | "finished" | "cancelled";
  title: string;
  game: string;
  options: Record<string, string>;
  in_a_room: boolean;
  shared_secret: boolean;
  seed: number | null;
  starts_at: number;
  ends_at: number;
  last_ticket_expires_at: number | null;
  tries: number;
  listed: boolean;
  open_to_view: boolean;
  maker: Player | null;
  to_beat: Round | null;
  players: number;
  leader: Row | null;
  you: Part | null;
}

export interface EventPage {
  events: SiteEvent[];
  total: number;
  size: number;
}
