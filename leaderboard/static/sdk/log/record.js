// Checks of a record itself: whose signatures it has, and what its moves score.

import { whyNotLoaded } from "../../ui/api.js";
import { reportIfOfRules } from "../../ui/rule-errors.js";
import { sha256Hex } from "./crypto.js";
import { Unchecked, expect } from "./findings.js";
import { walletSigned } from "./signatures.js";
import { readTicket } from "./ticket.js";

const SEATS = [
  { player: "wallet", score: "score", signature: "signature" },
  { player: "opponent", score: "opponent_score", signature: "opponent_signature" },
];

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

/** @param {any} verdict */
const seatsOf = (verdict) => SEATS.filter(({ player }) => verdict[player]);

/**
 * The steps below are worth nothing unless the record is that of the round on the page.
 * @param {any} record @param {import("./types.js").Shown} shown
 */
export function expectToBeShown({ ticket, verdict, moves }, shown) {
  const seats = seatsOf(verdict);
  const [players, scores] = [seats.map(({ player }) => verdict[player]), seats.map(({ score }) => verdict[score])];
  expect(
    same([verdict.ticket_id, players, scores, moves], [shown.ticketId, shown.players, shown.scores, shown.moves]),
    "This page shows another player, score or moves than the round's record has.",
  );
  const { setup, ticket_id, game, wallet, opponent, context } = readTicket(ticket);
  const stated = Object.entries({ ...setup, ticket_id, game, wallet, opponent, context });
  expect(
    stated.every(([name, value]) => same(verdict[name], value)),
    "The record differs from the ticket that was played.",
  );
}

/** @param {any} record @returns {Promise<string | Omit<import("./types.js").Finding, "title">>} */
export async function checkSignatures(record) {
  const { ticket, moves, audience, verdict } = record;
  const digest = await sha256Hex(ticket + JSON.stringify(moves));
  const seats = seatsOf(verdict);
  const wallets = seats.filter(({ player }) => !verdict[player].startsWith("user:"));
  const signers = wallets.filter(({ signature }) => (record[signature] ?? null) !== null);
  for (const { player, score, signature } of signers) {
    const message = `Post score ${verdict[score]} in ${verdict.game} to ${audience}. No transaction, no fee. Round: ${digest}`;
    expect(await walletSigned(verdict[player], message, record[signature]), "The signature is not the player's.");
  }
  if (record.resignation && wallets.includes(seats[record.resignation.seat])) {
    const seat = seats[record.resignation.seat];
    const match = await sha256Hex(JSON.stringify([verdict.context ?? verdict.ticket_id, verdict.wallet, verdict.opponent]));
    const message = `Post my resignation in ${verdict.game} to ${audience}. No transaction, no fee. Round: ${match}`;
    expect(await walletSigned(verdict[seat.player], message, record.resignation.signature), "The resignation is not the player's.");
    if (signers.some((each) => each !== seat)) return `One player signed their resignation, and the other these moves, for ${audience}.`;
    expect(verdict.witnessed, "A player's signature is missing.");
    return { state: "note", text: "One player signed their resignation. That the other took part rests on the site's word." };
  }
  if (signers.length === seats.length) {
    return `${seats.length > 1 ? "Both players" : "The player"} signed these moves and this score, for ${audience}.`;
  }
  expect(verdict.witnessed && (signers.length || wallets.length < seats.length), "A player's signature is missing.");
  const text = signers.length
    ? "One player signed these moves and this score. That the other took part rests on the site's word."
    : "A host's account signs nothing. Who played rests on the word of its host.";
  return { state: "note", text };
}

/** @param {any} record @param {import("./types.js").ReplayLog} replayLog */
export async function checkReplay({ ticket, moves, verdict, resignation }, replayLog) {
  const { setup, secretHash } = readTicket(ticket);
  if (secretHash) {
    expect((await sha256Hex(verdict.secret ?? "")) === secretHash, "The game's secret is not that of its ticket.");
  }
  let answer;
  try {
    answer = await replayLog(secretHash ? { ...setup, secret: verdict.secret } : setup, moves);
  } catch (error) {
    if (error instanceof Unchecked) throw error;
    throw new Unchecked(reportIfOfRules(error) ?? `The game's rules did not load. ${await whyNotLoaded()}`);
  }
  expect(answer.verdict === "accept", "One of the moves breaks the game's rules.");
  if (resignation) {
    const result = resignation.seat ? "win" : "loss";
    expect(resignation.at_ms < answer.outcome.duration_ms && verdict.outcome.result === result, "The resignation does not give this result.");
    return "Played again here, the moves are legal, and the match was not over when it was resigned.";
  }
  const scores = seatsOf(verdict).map(({ score }) => [answer.outcome[score], verdict[score]]);
  const played = scores.map(([score]) => score.toLocaleString()).join(" to ");
  expect(
    scores.every(([score, stated]) => score === stated) && answer.outcome.result === verdict.outcome.result,
    `Played again here, the moves give another result, with a score of ${played}.`,
  );
  return `Played again here, the moves are legal and score ${played}.`;
}
