export type Bytes = Uint8Array<ArrayBuffer>;

/** What a replay's page shows, which the check holds to the record. */
export interface Shown {
  ticketId: string;
  /** The first player, and in a match the second. */
  players: string[];
  /** In the same order. */
  scores: number[];
  moves: number[][];
  /** What opens the record of a round in a room or an unlisted event. */
  query?: string;
}

/** Plays a log by the page's own rules, and answers as the verifier does. */
export type ReplayLog = (setup: Record<string, unknown>, moves: number[][]) => any;

export interface Key {
  text: string;
  name: string;
  id: Bytes;
  publicKey: Bytes;
}

export interface Checkpoint {
  /** The signed note, whole. */
  note: string;
  origin: string;
  size: number;
  root: Bytes;
}

export interface Proof {
  text: string;
  leaf: Bytes;
  index: number;
  path: Bytes[];
  checkpoint: Checkpoint;
}

export interface Ticket {
  ticket_id: string;
  game: string;
  wallet: string;
  opponent: string | null;
  setup: Record<string, unknown>;
  context: string | null;
  secretHash: string | null;
}

export interface Finding {
  title: string;
  state: "passed" | "failed" | "unchecked" | "note";
  text: string;
}
