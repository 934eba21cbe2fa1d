// How a host calls the verifier. The token stays here, on the server.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const { VERIFIER_URL = "http://127.0.0.1:8080", VERIFIER_TOKEN = "" } = process.env;
const ATTEMPTS = 5;
const PAUSE_MS = 1000;
const TIMEOUT_MS = 5000;

/**
 * Posts to the verifier, and gives its `status` and `body`.
 *
 * A 503 or a lost answer may hide an accept. Every attempt carries the same key, so that the verifier repeats
 * that accept and does not take the attempt for a second use of the ticket.
 */
export async function callVerifier(route, fields) {
  const headers = { Authorization: `Bearer ${VERIFIER_TOKEN}`, "Idempotency-Key": randomUUID() };
  const request = { method: "POST", headers, body: JSON.stringify(fields) };
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    if (attempt > 1) await sleep(PAUSE_MS);
    try {
      const answer = await fetch(VERIFIER_URL + route, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const body = await answer.json();
      if (answer.status < 500) return { status: answer.status, body };
    } catch (error) {
      console.error(`No answer from ${VERIFIER_URL}: ${error.cause?.message ?? error.message}`);
    }
  }
  return { status: 503, body: { detail: "The verifier is away. Keep the round, and post it again." } };
}
