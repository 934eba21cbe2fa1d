// How long a request may take, and how long to wait before the next.

import { ApiError, RETRY_WAITS_MS } from "../ui/api.js";
import { isPassing } from "./errors.js";

/** The first two fit inside a seal's window together. The later ones are for a line that is slow, and not dead. */
const TIMEOUTS_MS = [2000, 2000, 3000, 5000, 10_000, 20_000];
const UPLOAD_MS_PER_MOVE = 0.5;

const QUICK_RETRIES = 10;
export const RETRY_MS = 1000;

/** @param {number} failures in a row @param {number} moves in the request */
export const timeoutMs = (failures, moves) =>
  TIMEOUTS_MS[Math.min(failures, TIMEOUTS_MS.length - 1)] + Math.floor(moves * UPLOAD_MS_PER_MOVE);

const hurry = new EventTarget();

/** Ends every pause, because the connection is back or the player has asked. */
export const tryNow = () => void hurry.dispatchEvent(new Event("now"));

addEventListener("online", tryNow);

/** @param {number} ms @returns {Promise<void>} */
export function pause(ms) {
  return new Promise((resolve) => {
    const timer = setTimeout(end, Math.max(ms, 0));
    hurry.addEventListener("now", end);
    function end() {
      clearTimeout(timer);
      hurry.removeEventListener("now", end);
      resolve();
    }
  });
}

/**
 * Loads files through a short drop of the connection, for which `fetch` throws a `TypeError`.
 * @template Loaded @param {() => Promise<Loaded>} load
 */
export async function withRetries(load) {
  for (const waitMs of RETRY_WAITS_MS) {
    try {
      return await load();
    } catch (error) {
      if (!(error instanceof TypeError || (error instanceof ApiError && error.code === "connection"))) throw error;
      await pause(waitMs);
    }
  }
  return load();
}

/**
 * Sends a request until it is answered, or refused for good. It gives null once it is no longer `wanted`.
 * While the answer is that the verifier is still `checking`, it asks again at once.
 * @param {(failures: number) => Promise<any>} send
 * @param {{onFailure: (error: Error) => void, onChecking: () => void, wanted: () => boolean}} how
 */
export async function persist(send, { onFailure, onChecking, wanted }) {
  for (let failures = 0; wanted(); ) {
    const sentAt = performance.now();
    try {
      const answer = await send(failures);
      if (!answer.checking) return answer;
      failures = 0;
      onChecking();
    } catch (error) {
      if (!isPassing(error)) throw error;
      onFailure(/** @type {Error} */ (error));
      const waitMs = sentAt + RETRY_MS * (failures++ < QUICK_RETRIES ? 1 : 3) - performance.now();
      if (waitMs > 0) await pause(waitMs);
    }
  }
  return null;
}
