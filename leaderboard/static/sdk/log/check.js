// Checks one score: its signatures, its replay, its place in the public log, and the log's history.

import { concat, fromHex, toHex, utf8 } from "../../ui/bytes.js";
import { sha256, sha256Hex } from "./crypto.js";
import { Unchecked, expect, finding } from "./findings.js";
import { checkHistory, lastSeen, remember } from "./history.js";
import { includes } from "./merkle.js";
import { hasSignature, readCheckpoint, readKey, readProof } from "./notes.js";
import { checkReplay, checkSignatures, expectToBeShown, same } from "./record.js";
import { readText } from "./site.js";

/** @typedef {import("./types.js").Proof} Proof */
/** @typedef {import("./types.js").Checkpoint} Checkpoint */
/** @typedef {import("./types.js").Key} Key */

const SALT_DIGITS = 32;

/** @param {import("./types.js").Shown} shown @param {import("./types.js").ReplayLog} replayLog */
export async function checkScore(shown, replayLog) {
  const before = lastSeen();
  const key = readText("key").then(readKey);
  const proof = readText(`proofs/${shown.ticketId}`, "This round is not in the site's public log.").then(readProof);
  const served = proof.then(({ index }) => readRecord(index, shown));
  // A round that the log has dropped is the very case in which its history matters.
  const checkpoint = proof.then(
    (found) => found.checkpoint,
    () => readText("checkpoint").then(readCheckpoint),
  );
  const signed = Promise.all([key, checkpoint]).then((both) => expectSigned(...both));
  const record = () =>
    served.then(
      (found) => found.record,
      (error) => Promise.reject(error instanceof Unchecked ? error : new Unchecked("It has no sound record to check.")),
    );

  const findings = await Promise.all([
    finding("Signature", async () => checkSignatures(await record())),
    finding("Replay", async () => checkReplay(await record(), replayLog)),
    finding("Public log", async () => checkInclusion(await proof, await served, await signed)),
    finding("History", async () => checkHistory(before, ...(await signed))),
  ]);
  const [, , inLog, history] = findings;
  const now = await signed.catch(() => null);
  const changed = history.state === "failed" && before && now;
  return {
    findings,
    proof: inLog.state === "passed" ? (await proof).text : null,
    changed: changed ? { earlier: before.note, accept: () => remember(...now) } : null,
  };
}

/** @param {number} index @param {import("./types.js").Shown} shown */
async function readRecord(index, shown) {
  const served = await readText(`records/${index}${shown.query ?? ""}`, "The log has no record of this round.");
  const { record: text, salts, withheld } = JSON.parse(served);
  if (withheld === "erased") throw new Unchecked("A player's data was deleted, and this round's record with it.");
  if (text === null) throw new Unchecked("The site now withholds this round's record, as after a review.");
  const record = JSON.parse(text);
  expectToBeShown(record, shown);
  return { text, salts, record };
}

/** @param {Key} key @param {Checkpoint} checkpoint @returns {Promise<[Key, Checkpoint]>} */
async function expectSigned(key, checkpoint) {
  expect(await hasSignature(checkpoint, key), "The log's checkpoint is not signed with the log's key.");
  return [key, checkpoint];
}

/** @param {Proof} proof @param {{text: string, salts: Record<string, string>, record: any}} served @param {[Key, Checkpoint]} signed */
async function checkInclusion({ index, leaf, path }, { text, salts, record }, [, checkpoint]) {
  expect(await includes(checkpoint, index, leaf, path), "The proof does not lead to the log that the site signed.");
  const said = JSON.parse(new TextDecoder().decode(leaf));
  if (![1, 2].includes(said.format)) throw new Unchecked("The log is newer than this page. Load the page again.");

  /** @param {string | undefined} name */
  async function named(name) {
    if (!name || !Object.hasOwn(salts, name) || salts[name].length !== SALT_DIGITS) return name;
    return `#${toHex(await sha256(concat(fromHex(salts[name]), utf8(name))))}`;
  }

  const { ticket_id, game, score, accepted_at, outcome, ...verdict } = record.verdict;
  const due = Object.entries({
    ...{ kind: "accept", ticket_id, game, score, accepted_at, result: outcome.result, moves: record.moves.length },
    player: await named(verdict.wallet),
    opponent: await named(verdict.opponent),
    context: await named(verdict.context),
    // A game folder has no rooms, but may have such an option.
    room: said.format === 1 || verdict.rules_hash ? null : await named(verdict.room),
    log: await named(verdict.log_hash),
    record: await sha256Hex(text),
  });
  expect(
    due.every(([name, value]) => same(said[name], value)),
    "The log says something else of this round than its record does.",
  );
  return `The log that the site has signed holds this round, as line ${(index + 1).toLocaleString()} of ${checkpoint.size.toLocaleString()}.`;
}
