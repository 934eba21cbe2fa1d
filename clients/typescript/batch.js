// A batch: as many requests as its limits need, and again for each round that got a 503.

import { randomUUID } from "node:crypto";
import { RequestRefused, VerifierAway } from "./errors.js";

/** @import { BatchAnswer, BatchRound } from "./index.js" */
/** @import { Transport } from "./transport.js" */
/** @typedef {{ index: number, round: object, bytes: number }} Waiting */

const MAX_ROUNDS = 100;
const MAX_BYTES = 256 * 1024 - '{"rounds":[]}'.length;

/**
 * An error stands in its round's place, so that it cannot take another round's accept with it.
 * @param {Transport} transport
 * @param {readonly BatchRound[]} rounds
 * @returns {Promise<BatchAnswer[]>}
 */
export async function sendRounds(transport, rounds) {
  /** @type {BatchAnswer[]} */
  const outcomes = [];
  /** @type {Waiting[]} */
  const waiting = [];
  rounds.forEach(({ submission, idempotencyKey }, index) => {
    // Always our own key: one that a page put in its submission could fetch an accept twice.
    const round = { ...submission, idempotency_key: idempotencyKey || randomUUID() };
    try {
      waiting.push({ index, round, bytes: Buffer.byteLength(JSON.stringify(round)) + 1 });
    } catch (error) {
      outcomes[index] = new RequestRefused(400, `The round cannot be written as JSON: ${error}.`);
    }
  });
  while (waiting.length) {
    const part = takePart(waiting);
    try {
      const answers = await transport.retried(() => attempt(transport, part));
      part.forEach((sent, place) => {
        const answer = answers[place];
        if (answer.verdict) outcomes[sent.index] = answer;
        else if (answer.status === 503) waiting.push(sent);
        else outcomes[sent.index] = new RequestRefused(answer.status, answer.detail, answer.code);
      });
    } catch (error) {
      if (!(error instanceof VerifierAway || error instanceof RequestRefused)) throw error;
      const failed = error instanceof VerifierAway ? [...part, ...waiting.splice(0)] : part;
      for (const { index } of failed) outcomes[index] = error;
    }
  }
  return outcomes;
}

/**
 * As many as any verifier takes at once. A longer round goes alone.
 * @param {Waiting[]} waiting
 */
function takePart(waiting) {
  let bytes = 0;
  const end = waiting.findIndex((each, count) => count === MAX_ROUNDS || (bytes += each.bytes) > MAX_BYTES);
  return waiting.splice(0, end < 0 ? waiting.length : Math.max(end, 1));
}

/**
 * @param {Transport} transport
 * @param {Waiting[]} part
 */
async function attempt(transport, part) {
  /** @type {{ answers: any[] }} */
  const { answers } = await transport.attempt("/v1/verify/batch", { body: { rounds: part.map(({ round }) => round) } });
  if (answers.every((answer) => !answer.verdict && answer.status === 503)) {
    throw Object.assign(new VerifierAway(answers[0].detail), { code: answers[0].code ?? null });
  }
  return answers;
}
