// Has the leaderboard replay a page game's first ten seconds, while the round goes on.

import { postJson } from "../../ui/api.js";
import { isPassing } from "../errors.js";
import { pause } from "../retries.js";

export const EARLY_TICKS = 600;
export const DIFFERS =
  "The first seconds of this round replay differently, so it may not be ranked. That is between the game and this browser, and no fault of yours. Another browser may do better.";

const WAITS_MS = [500, 1000, 2000, 4000, 8000, 16_000];
/** The moves have yet to arrive. */
const TOO_SOON = 409;

/** Whether they differ, as far as is known. @param {string} routes @param {string} ticket @param {AbortSignal} signal */
export async function checkEarly(routes, ticket, signal) {
  for (const waitMs of WAITS_MS) {
    await pause(waitMs);
    if (signal.aborted) break;
    try {
      return Boolean((await postJson(`${routes}/checks`, { ticket })).differs);
    } catch (error) {
      if (!isPassing(error) && /** @type {{status: number}} */ (error).status !== TOO_SOON) break;
    }
  }
  return false;
}
