/** What the browser keeps of a ranked round, beside its log. Times are by the device's date. */
export interface Head {
  id: string;
  game: string;
  ticket: string;
  template: string;
  wallet: string;
  setup: Record<string, unknown>;
  event?: string;
  startsAt: number;
  /** From the ticket's issue to the round's start. */
  leadMs: number;
  /** From the round's start to the ticket's expiry. */
  lifeMs: number;
  /** The log's length, and a mark that changes with each writing of it. */
  length: number;
  revision: number;
  /** The tab that it is played in. */
  tab?: number;
  /** A hidden game's last answer, and the length of the log that it answers. */
  seen?: { view: unknown; over: boolean; score: number | null; length: number };
  ended?: boolean;
  seal?: string;
  /** The seal may be late, and only the verdict will tell. */
  doubtful?: boolean;
  fallback?: { moves: number[][]; seal: string };
  /** Moves that came too late were taken off the log. */
  shortened?: boolean;
  signature?: string;
  /** The SDK's `Verdict`. */
  verdict?: any;
  /** Why it cannot be ranked. */
  lost?: string;
  /** It was a try at an event, and is not counted as one. */
  givenBack?: boolean;
}
