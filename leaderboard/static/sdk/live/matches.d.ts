// The SDK's matches. Everything declared here is public.

import type { Manifest, Move } from "../index.js";

/** How a match ended, as the verifier says it: from seat 0. */
export interface MatchOutcome {
  score: number;
  opponent_score: number;
  result: "win" | "loss" | "draw";
  /** For a game folder "over", "resigned", "timeout" or "clock". */
  ending: string;
  duration_ms: number;
}

export interface MatchPlayer {
  /** Null for a player who has none yet, and against the computer. */
  readonly rating: number | null;
  /** What this match did to that rating, once that is known. */
  readonly change: number | null;
  /** Their page is not open. */
  readonly away: boolean;
}

export interface Match<State = any, View = any> {
  readonly kind: "live" | "computer" | "replay";
  /** The seat of whoever has this page, or null for a watcher. In a replay, the seat that they played in. */
  readonly seat: number | null;
  /** By seat, like `names` and `scores`. */
  readonly players: readonly MatchPlayer[];
  readonly names: readonly string[];
  /** The options, and an open game's seed. */
  readonly setup: Readonly<Record<string, unknown>>;
  /** What the rules' `view` gives for `seat`. In an open game it holds the player's own move at once. */
  readonly view: View;
  /** What the rules' `start` gave. It may be replaced, so read it for each drawing. Null in a hidden game. */
  readonly state: State;
  /** Null in a hidden game until it has ended. */
  readonly scores: readonly number[] | null;
  /** The seats that owe a move. */
  readonly turn: readonly number[];
  /** Whether `play` takes a move now. */
  readonly myTurn: boolean;
  /** What the rules' `moves` gives, while `myTurn`. Null without `moves`, and in a hidden game between people. */
  readonly legal: readonly Move[] | null;
  /** The moves that count, each `[tick, seat, …numbers]`. A hidden game has none until it has ended. */
  readonly moves: readonly Move[];
  /** The player's move that the site has yet to take, or null. */
  readonly sending: Move | null;
  /** While this is false, the match may have moved on. */
  readonly connected: boolean;
  readonly elapsedMs: number;
  /** Until the match ends, if nobody moves. Null once it has. */
  readonly leftMs: number | null;
  /** Null until the match has ended. */
  readonly outcome: MatchOutcome | null;
  /** The winner's seat. Null for a draw, and until the end. */
  readonly winner: number | null;
  /** Whether the result has moved the ladder. Null until that is known. */
  readonly rated: boolean | null;
  /** Whose move it is, or what is wrong, in a few words. */
  readonly status: string;
  /** It aborts as the match leaves the screen. */
  readonly signal: AbortSignal;
  /**
   * Plays a move, given without its tick and seat. It gives null once the move counts, or else why it does not:
   * the rule that it breaks, or "not_playing" where the match takes no move from this page now.
   */
  play(move: number | readonly number[]): Promise<string | null>;
  /** Calls back now, and whenever anything but the time has changed. Gives a way to stop. */
  onChange(listener: (match: Match<State, View>) => void): () => void;
  /** Both players side by side, each with their rating, score and time. */
  clocks(): HTMLElement;
  /** One player's card, with their rating. */
  card(seat: number): HTMLElement;
  /** The move list, and Abort or Resign. For a replay, its controls. */
  controls(): HTMLElement;
  /** How many are watching, as a button that shares the link. */
  watchers(): HTMLElement;
  /**
   * Empty until the end. Then: who won, the signing, the verdict and Rematch. A page without it gets it in a sheet.
   * `describe` may give a headline of the page's own, and details to go under the buttons.
   */
  result(describe?: (match: Match<State, View>) => { headline?: Node; details?: Node }): HTMLElement;
}

export interface LobbySettings {
  /** The element in which the page draws. The lobby shows it during a match, between the clocks and the controls. */
  stage?: HTMLElement;
  /** Each seat's name, such as `["Red", "Yellow"]`. */
  sides?: readonly string[];
  /** Each seat's CSS colour. */
  colours?: readonly string[];
  /** A move's words in the move list, from its numbers. */
  nameMove?: (numbers: Move) => string;
}

export interface MatchGame<State = any, View = any> {
  readonly manifest: Manifest & { turn_ms: number };
  /** A button that shows who is playing. */
  account(): HTMLElement;
  /**
   * Every screen of the game: invitations, Find an opponent, the computer, the ready check, watching, the ladder and
   * replays. It follows the address's fragment, so a page has one. Each match that comes on show is handed to `onMatch`.
   * Without a `stage`, `onMatch` returns the match's whole screen, made from its parts.
   */
  lobby(onMatch: (match: Match<State, View>) => unknown, settings?: LobbySettings): HTMLElement;
}

/** As `connect`, for a game whose `players` is 2. */
export function connectMatches<State = any, View = any>(
  name?: string,
  where?: { site?: string },
): Promise<MatchGame<State, View>>;
