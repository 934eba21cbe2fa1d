import type { Manifest, Move } from "../index.js";

/** What the site says of a page game, at its `frame.json`. */
export interface Source {
  manifest: Manifest & { screen: [number, number]; trust: string[] };
  path: string;
  sandbox: string;
  allow: string;
  dev: boolean;
}

export interface Progress {
  type: "progress";
  tick: number;
  score: number | null;
  stats: Record<string, number>;
  /** The new ones. */
  moves: Move[];
  /** How many ticks it has yet to catch up. */
  behind: number;
}

export interface Ended {
  type: "ended";
  tick: number;
  /** Null where the round has no score. */
  outcome: { score: number; duration_ms: number } | null;
  /** The first tick at which a log that is played again came out otherwise. */
  diverged_at: number | null;
}

export type Message =
  | { type: "ready" | "failed" | "left" }
  | Progress
  | { type: "storage"; storage: Record<string, string> }
  | { type: "error"; text: string }
  | Ended;

/** A round's `state`: what the page around the frame should know of it. */
export interface FrameState {
  frame: "none" | "loading" | "unreachable" | "waiting" | "catching up" | "running" | "left";
  /** What the game last gave to `ranked.stats`. */
  stats?: Record<string, number>;
  /** The last thing that the game threw. */
  error?: string;
  /** A replay has come out otherwise than its round did. */
  differs?: boolean;
}
