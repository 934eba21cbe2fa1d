// Names for the requests and answers in wire.d.ts, which is generated. Times are Unix milliseconds.

import type { components } from "./wire.js";

type Wire = components["schemas"];
/** `Omit` would lose every named field of a shape that also takes a game's own. */
type Without<Shape, Name> = { [Field in keyof Shape as Exclude<Field, Name>]: Shape[Field] };
type WithLog<Shape> = Without<Shape, "moves"> & { moves: Log };

export type Move = readonly number[];
export type Log = readonly Move[];
/** Whatever a wallet handed over: text in any usual spelling, or bytes. */
export type Signature = unknown;
/** A game's own fields, such as `level` or `seed`, lie beside the others. */
export type WithSetup = Record<string, unknown>;

/** Take none of `user`, `context`, `seed` and `secret` from a player. */
export type TicketRequest = Wire["TicketRequest"] & ({ wallet: string; user?: never } | { user: string; wallet?: never });
export type IssuedTicket = Wire["IssuedTicket"];
export type Played = WithLog<Wire["LogSoFar"]>;
export type Submission = WithLog<Wire["Submission"]>;
export type Outcome = Wire["Outcome"];
export type Accept = Wire["Accept"];
export type Reject = Wire["Reject"];
export type Reason = Reject["reason"];
/** What the player of a hidden game may see. */
export type Seen<View = unknown> = Without<Wire["View"], "view"> & { view: View; verdict?: undefined };
/** A match after its moves. In a hidden game, a seat may have its own view and `turn`, and no more. */
export type MatchView<View = unknown> = Without<Wire["MatchView"], "view" | "views"> & {
  views: [View, View];
  view: View;
  verdict?: undefined;
};

export type ReplayRequest = WithLog<Wire["ReplayRequest"]>;
export type Frame = Wire["Frame"];
export type ReplayAccept = Wire["ReplayAccept"];
export type ReplayReject = Wire["ReplayReject"];

export type Card = Without<Wire["Card"], "signature">;
export type CardAccept = Required<Wire["CardAccept"]>;
export type CardReject = Wire["CardReject"];

/** An accepted round. As one line of JSON, `verifier audit` can check it. */
export type FeedRecord = Wire["Record"] & { format: 1 | 2 | 3 };
export type Game = Wire["Game"];
export type Games = Wire["Games"];

export {};
