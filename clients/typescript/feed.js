// Reading the feed of accepted rounds.

import { setTimeout as sleep } from "node:timers/promises";
import { CursorGone, RequestRefused, VerifierAway } from "./errors.js";

/** @import { FeedPage, FeedQuery, FollowedPage, FollowOptions } from "./index.js" */
/** @import { Transport } from "./transport.js" */

const KNOWN_FORMATS = [1, 2, 3];

/**
 * @param {Transport} transport
 * @param {FeedQuery} query
 * @returns {Promise<FeedPage>}
 */
export async function readPage(transport, { after, limit = 100, games = [], reader, signal }) {
  const headers = reader ? { "Feed-Reader": reader } : undefined;
  const query = new URLSearchParams([["limit", String(limit)], ...games.map((game) => ["game", game])]);
  for (let cursor = after; ; ) {
    if (cursor) query.set("after", cursor);
    /** @type {{ records: any[], cursor: string, more?: boolean }} */
    const page = await transport.call(`/v1/accepted?${query}`, { headers, signal });
    cursor = page.cursor;
    if (page.records.length || !page.more) {
      const unreadable = page.records.filter((record) => !isReadable(record));
      return { records: page.records.filter(isReadable), unreadable, cursor };
    }
  }
}

/**
 * @param {Transport} transport
 * @param {FollowOptions} options
 * @returns {AsyncGenerator<FollowedPage, void>}
 */
export async function* follow(transport, { after, pauseMs = 1000, onAway, reader = "follower", ...query }) {
  const { signal } = query;
  while (!signal?.aborted) {
    let page;
    try {
      page = await readOrRestart(transport, { ...query, after, reader });
    } catch (error) {
      if (signal?.aborted) return;
      if (!(error instanceof VerifierAway)) throw error;
      onAway?.(error);
    }
    const found = page ? page.records.length + page.unreadable.length : 0;
    if (page && (found || page.restarted || page.cursor !== after)) {
      after = page.cursor;
      yield page;
    }
    if (!found) await sleep(pauseMs, undefined, { signal }).catch(() => {}); // an abort ends the loop
  }
}

/**
 * A 410 is a cursor that was trimmed or lost, and a 400 may be one of another ledger. Any other cause of a 400
 * comes back without the cursor too, and is thrown then.
 * @param {Transport} transport
 * @param {FeedQuery} query
 * @returns {Promise<FollowedPage>}
 */
async function readOrRestart(transport, query) {
  try {
    return { ...(await readPage(transport, query)), restarted: false, missed: 0 };
  } catch (error) {
    if (!(query.after && error instanceof RequestRefused && [400, 410].includes(error.status))) throw error;
    const missed = error instanceof CursorGone ? error.missed : null;
    return { ...(await readPage(transport, { ...query, after: null })), restarted: true, missed };
  }
}

/** @param {any} record */
function isReadable(record) {
  const { ticket_id, game, wallet, score } = record?.verdict ?? {};
  return (
    KNOWN_FORMATS.includes(record?.format) &&
    Array.isArray(record.moves) &&
    Number.isInteger(score) &&
    [ticket_id, game, wallet].every((field) => typeof field === "string")
  );
}
