// Everything declared here is public.

export * from "./live/matches.js";

/** A move's numbers. In a log, the first is its tick. */
export type Move = number[];
export type Options = Record<string, string>;

/** A game's `game.json`, with its defaults filled in. */
export interface Manifest {
  name: string;
  title: string;
  best: "high" | "low";
  unit: string;
  ticks_per_s: number;
  clock_ms: number;
  real_time: boolean;
  /** Each option's allowed words, the default first. */
  options: Record<string, string[]>;
  hidden: boolean;
  /** With 2, the score 1234 is shown as 12.34. */
  decimals?: number;
  /** The figures that a round has beside its score. Those with `best` break ties. */
  stats?: Record<string, { title?: string; unit?: string; decimals?: number; best?: "high" | "low" }>;
  /** The option over whose words each player's best scores are added up. */
  overall?: string | null;
  daily?: false | { tries?: number; shared?: boolean };
  description?: string | null;
  /** It takes no new ranked rounds. */
  archived?: boolean;
  /** In a game that is replayed as a page, what the player's browser is believed about. */
  trust?: readonly string[];
}

/** What the SDK rejects with. The message is fit to show, though "cancelled" needs no word. */
export class SdkError extends Error {
  readonly reason: "cancelled" | "unreachable" | "refused" | "lost";
}

export interface Status {
  /**
   * A ranked round is "playing", then "checking" until it is known what counts, "ready" to be signed, "posting",
   * and at last "posted" or "lost". Practice and replays are "unranked".
   */
  stage: "playing" | "checking" | "ready" | "posting" | "posted" | "lost" | "unranked";
  /** What the player should know now, or "". */
  text: string;
  tone: "" | "good" | "bad";
}

export interface Verdict {
  ticketId: string;
  score: number;
  /** It is there where the game has `stats`. */
  stats?: Record<string, number>;
  /** Where the player stands on the all-time board or in the event, with this round or a better one. Null where no board shows it yet. */
  rank: number | null;
  total: number | null;
  /** The player stands on the board with this round. */
  best: boolean;
  /** The same moves were posted before, so the round is not ranked. */
  copy: boolean;
  /** It is there where a moderator has hidden the wallet, so that the round is on no board. */
  hidden?: true;
  /** It is there for a try at an event. */
  event?: TryAtEvent;
  /** It is there where the player has a rank. */
  progress?: Progress;
}

/** What a round has changed on its board. */
export interface Progress {
  /** The player's best score without this round. */
  bestBefore: number | null;
  placesGained: number;
  /** The next player to beat. */
  ahead: { name: string; score: number } | null;
}

export interface TryAtEvent {
  id: string;
  title: string;
  cancelled: boolean;
  /** The event's maker has taken the player off its table. */
  removed: boolean;
  triesLeft: number;
  /** A challenge has these two. Between equal scores, the game's tie-breaks decide. */
  toBeat?: number;
  challenge?: "won" | "lost" | "tied";
}

export interface Round<State = any, View = any> {
  readonly kind: "ranked" | "practice" | "replay";
  readonly phase: "countdown" | "playing" | "ended";
  /** Its ticket's id. Practice has none. */
  readonly id: string | null;
  readonly options: Options;
  /** What the rules' `start` was given. A ranked hidden game's has no secret. */
  readonly setup: Readonly<Record<string, unknown>>;
  /** The id of the event that it is a try at. */
  readonly event: string | null;
  /** What the rules' `start` gave. It may be replaced, so read it for each drawing. Null in a ranked hidden game. */
  readonly state: State;
  readonly view: View;
  readonly score: number | null;
  /** The game's `stats`, once the round has ended with a score. A ranked hidden game's come with its verdict. */
  readonly stats: Readonly<Record<string, number>> | null;
  /** Whether the rules say that the game is over. */
  readonly over: boolean;
  /** Whether it has ended, and `state` and `score` are what counts. Until then, late moves may yet be dropped. */
  readonly final: boolean;
  /** A ranked round's, once it is posted. */
  readonly verdict: Verdict | null;
  readonly tick: number;
  readonly moves: readonly Move[];
  /** Negative during the countdown. It stands still from the round's end. */
  readonly elapsedMs: number;
  readonly leftMs: number;
  readonly status: Status;
  /** The time left to post, or null where there is nothing to post. */
  readonly postWithinMs: number | null;
  /**
   * Plays a move, given without its tick. It gives null, or the name of the rule that the move breaks:
   * "not_playing" where the round takes no move now, or none was given. Only a hidden game's move takes time.
   */
  play(move: number | readonly number[] | null | undefined): Promise<string | null>;
  /** Calls back now, after each move and tick, each second, and when the status changes. Gives a way to stop. */
  onChange(listener: (round: Round<State, View>) => void): () => void;
  /** Makes no more moves. A world that moves by itself runs on to its end. */
  end(): void;
  /** Drops the listeners. A ranked round's clock goes on, and `Game.pending` still has it. */
  leave(): void;
  /** Waits for the end, asks for the signature, and sends the round until there is a verdict. */
  post(): Promise<Verdict>;
  /** The status, and at the end the button that posts, the round's news and Share. For a replay, its controls. */
  panel(): HTMLElement;
}

/** A posted round that keeps in step with a live one. Read it as you draw that one. */
export interface Ghost<State = any, View = any> {
  /** Its ticket's id. */
  readonly id: string;
  readonly player: { wallet: string; name?: string };
  /** It was played on its own seed. To race it on that one, give `setup.seed` to `practice`. */
  readonly setup: Readonly<Record<string, unknown>>;
  readonly finalScore: number;
  readonly state: State;
  readonly view: View;
  readonly score: number | null;
  readonly ended: boolean;
}

export interface StarterSettings {
  /** Offers these options alone, and lists no other rounds. */
  options?: Options;
  /** Offers a try at this event. Without `options`, it defaults to the `?event=` of the page's address. */
  event?: string | null;
  /** Is called now with the options that are chosen, and again when they change. */
  onOptions?: (options: Options) => void;
  /** The round on show. The buttons hide while it is played for a rank, and stand back until it is posted. */
  beside?: Round;
  /** Abort it as the screen is left. A round that arrives after that is not handed over. */
  signal?: AbortSignal;
}

export interface Game<State = any, View = any> {
  readonly manifest: Manifest;
  /** A ranked round. `event` defaults to the `?event=` of the page's address. */
  start(options?: Options, how?: { event?: string | null }): Promise<Round<State, View>>;
  /**
   * A round with no ticket. A hidden game runs in the page, on a secret of the page's own.
   * With an `event`, which defaults to the address's, it has that event's options.
   */
  practice(options?: Options, how?: { seed?: number; event?: string | null }): Promise<Round<State, View>>;
  /**
   * The replay that the address asks for with `?replay=`, or else a round that is still to finish or post.
   * With `?event=`, that is only a try at that event. With an `id`, this browser's round of that id, unless it has been posted.
   */
  resume(id?: string): Promise<Round<State, View> | null>;
  /** This browser's ranked rounds that can still be posted, the newest first. */
  pending(): Round<State, View>[];
  /** Calls back with each of this browser's ranked rounds, now and whenever it may have changed, shown or not. */
  onChange(listener: (round: Round<State, View>) => void): () => void;
  replay(ticketId: string): Promise<Round<State, View>>;
  /**
   * The best round of `who` on the board of this round's options: "leader", "own", or a friend's address. Null where
   * there is none. In a challenge, the leader's is the round to beat.
   */
  ghost(round: Round<State, View>, who?: string, how?: { period?: "day" | "week" | "all" }): Promise<Ghost<State, View> | null>;
  /** The players who are followed in this browser. Each `wallet` can be the `who` of a ghost. */
  friends(): { wallet: string; name: string }[];
  /** A score with its decimals and unit, or as a time. With the name of a `stat`, a figure of that. */
  format(score: number, stat?: string): string;
  /** Opens the sign-in sheet, and says whether the player chose. */
  signIn(): Promise<boolean>;
  /** A button that shows who is playing. */
  account(): HTMLElement;
  board(options?: Options, how?: { period?: "day" | "week" | "all" | "overall"; size?: number }): HTMLElement;
  /**
   * The options, the buttons that start a round, and the rounds that are not posted yet: the part of `menu` for a
   * page that shows each round on a screen of its own.
   */
  starter(onRound: (round: Round<State, View>) => void, how?: StarterSettings): HTMLElement;
  /**
   * All but the game itself: the round's panel, the options, the buttons that start a round, and the board.
   * It calls `resume`, and hands each round to `onRound` after leaving the one before. `stage` gets the focus when
   * the player starts a round. With `practice`, the page opens on a practice round if there is none to resume.
   */
  menu(
    onRound: (round: Round<State, View>) => void,
    how?: { stage?: HTMLElement; practice?: boolean },
  ): HTMLElement;
}

/**
 * A game's own page needs no `name`, since its address has it. A name without a version means the newest.
 * `site` is the leaderboard's address, for a copy of this module that it did not serve.
 */
export function connect<State = any, View = any>(
  name?: string,
  where?: { site?: string },
): Promise<Game<State, View>>;
