// Ranked rounds that are not yet posted. They are kept from the first flip until their tickets expire.
//
// One is `{id, ticket, template, wallet, level, seed, room, startsAt, expiresAt, moves}`, with times by this
// device's clock. It gains `counted`, `seals` and `signature` on its way to the board.

import { postJson } from "../shell/api.js";
import { go } from "../shell/router.js";
import { requireSigner } from "../shell/sign-in.js";
import { Stored } from "../shell/storage.js";

const stored = new Stored("noku-pending", 1, []);

export const pendingRounds = () => stored.get().filter(({ expiresAt }) => expiresAt > Date.now());

export const findPending = (id) => pendingRounds().find((round) => round.id === id);

const allBut = (round) => pendingRounds().filter(({ id }) => id !== round.id);

export const keep = (round, changes) => stored.set([...allBut(round), Object.assign(round, changes)]);

export const drop = (round) => stored.set(allBut(round));

/** `choice` is `{level}` or `{room}`. Throws an ApiError. */
export async function startRankedRound(choice) {
  const signer = await requireSigner();
  if (!signer) return;
  const issued = await postJson("/api/noku/tickets", { wallet: signer.address, ...choice });
  keep({
    id: issued.ticket_id,
    ticket: issued.ticket,
    template: issued.message_template,
    wallet: issued.wallet,
    ...issued.setup,
    startsAt: Date.now() + issued.countdown_ms,
    expiresAt: Date.now() + issued.expires_at - issued.issued_at,
    moves: [],
  });
  go(`round/${issued.ticket_id}`);
}
