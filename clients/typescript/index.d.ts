import type * as wire from "./types.js";

export type * from "./types.js";

export interface ClientOptions {
  /** The verifier's `VERIFIER_TOKEN`. It stays on the server. */
  token?: string | null;
  /** How long a call tries again while the verifier is away. 10,000 by default. */
  retryForMs?: number;
  /** How long the verifier may be silent. A replay is waited for however long it takes. 5,000 by default. */
  timeoutMs?: number;
}

export interface RetryOptions {
  /** Retries within a call share a key. Give one to get the same accept from a later call too. */
  idempotencyKey?: string;
}

export interface BatchRound extends RetryOptions {
  submission: wire.Submission;
}

/** What `verify` would have returned or thrown for one round. */
export type BatchAnswer = wire.Accept | wire.Reject | RequestRefused | VerifierAway;

export interface FeedQuery {
  /** A page's cursor. With none, the feed starts at the oldest record kept. */
  after?: string | null;
  /** 1 to 1,000, and 100 by default. */
  limit?: number;
  /** Only the records of these games. */
  games?: readonly string[];
  /** A name under which the feed keeps what this host has yet to read. `follow` has "follower" by default. */
  reader?: string | null;
  signal?: AbortSignal;
}

export interface FeedPage {
  records: wire.FeedRecord[];
  /** Records of a later format or a wrong shape, as they came. Keep them, and credit none. */
  unreadable: unknown[];
  cursor: string;
}

export interface FollowOptions extends FeedQuery {
  /** How long to wait at the end of the feed, or after an outage. 1,000 by default. */
  pauseMs?: number;
  /** Told each time that the verifier stays away. The follower goes on trying. */
  onAway?: (error: VerifierAway) => void;
}

export interface FollowedPage extends FeedPage {
  /** The cursor was gone, so this page starts again at the oldest record kept. */
  restarted: boolean;
  /** How many records were trimmed unread before this page, or null if some may have been lost. */
  missed: number | null;
}

/** Each call tries again while the verifier is away, and then throws `VerifierAway`. A reject is no error. */
export class VerifierClient {
  /** `url` is `http://…`, `https://…` or `unix:PATH`. */
  constructor(url: string, options?: ClientOptions);
  /** Gets a ticket for a wallet, or for a user of the host's own. */
  ticket(request: wire.TicketRequest): Promise<wire.IssuedTicket>;
  /** Plays a hidden game: give the whole log so far, with one new move at most. */
  move<View = unknown>(played: wire.Played): Promise<wire.Seen<View> | wire.Reject>;
  /** Plays a match of a game folder: give the whole log so far. */
  matchMove<View = unknown>(played: wire.Played): Promise<wire.MatchView<View> | wire.Reject>;
  /** Gets proof that this log exists now, or at `vouchedAt`, when the host got it by the host's own clock. */
  seal(played: wire.Played, options?: { vouchedAt?: number }): Promise<string>;
  /** Gets the verdict on a finished game. */
  verify(submission: wire.Submission, options?: RetryOptions): Promise<wire.Accept | wire.Reject>;
  /** Gets an answer for each of any number of rounds, in their order, with far fewer requests. */
  verifyBatch(rounds: readonly BatchRound[]): Promise<BatchAnswer[]>;
  /** As `verify`, for a match that the host relayed and timed itself. Never pass on a log that a player sent. */
  witness(submission: wire.Submission, options?: RetryOptions): Promise<wire.Accept | wire.Reject>;
  /** Replays a log with no ticket and no ledger. */
  replay(request: wire.ReplayRequest): Promise<wire.ReplayAccept | wire.ReplayReject>;
  /** Gets the verdict on a signed player card. */
  card(card: wire.Card & { signature: wire.Signature }): Promise<wire.CardAccept | wire.CardReject>;
  /** Gets the accept of a ticket, if the ledger remembers one. */
  find(ticketId: string): Promise<wire.Accept | null>;
  /** Gets that accept as a signed JWS, for a service that does not trust the host. */
  receipt(ticketId: string): Promise<string | null>;
  /** Gets one page of accepted rounds. It is empty only when there are no more. */
  accepted(query?: FeedQuery): Promise<FeedPage>;
  /** Gives page after page until `signal` aborts, through outages and past a gone cursor. */
  follow(options?: FollowOptions): AsyncGenerator<FollowedPage, void>;
  /** Gets the games on offer, and the audience that signed messages name. */
  games(): Promise<wire.Games>;
  /** Asks, once, whether a round could be accepted now. */
  ready(): Promise<boolean>;
  /** Closes the connections. Idle ones never keep a process alive. */
  close(): void;
}

/** No answer came in time. A submission may still have been accepted: send it again, or read the feed. */
export class VerifierAway extends Error {
  /** Set where the verifier is there, and has no room. */
  code: "overloaded" | null;
}

/** The verifier will not take the request as it is, and sending it again will not help. */
export class RequestRefused extends Error {
  constructor(status: number, detail: string);
  status: number;
  detail: string;
  /** Set where the game's rules gave no result. */
  code: "over_limit" | "rules_failed" | null;
}

/** The log of a hidden game is not the one that the verifier has taken. */
export class LogConflict extends RequestRefused {}

/** Records after the cursor were trimmed or lost. Start again with no cursor. */
export class CursorGone extends RequestRefused {
  /** How many were trimmed, where the verifier knows. */
  missed: number | null;
}

/** The line that a wallet signs for a finished game. */
export function messageToSign(
  issued: Pick<wire.IssuedTicket, "ticket" | "message_template">,
  moves: wire.Log,
  score: number,
): string;

/** The line that a wallet signs for its player card. */
export function cardMessage(audience: string, card: Omit<wire.Card, "wallet">): string;
