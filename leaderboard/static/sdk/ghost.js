// A posted round that steps beside a live one, for the page to draw with it.

import { currentSigner } from "../ui/account.js";
import { getJson } from "../ui/api.js";
import { forPlayer } from "./errors.js";
import { readEvent } from "./event-tries.js";
import { stepping } from "./replay/stepping.js";

/** @typedef {import("./types.js").SoloGame} SoloGame */
/** @typedef {import("./index.js").Round} Round */

/**
 * @param {SoloGame} rules @param {Round} round
 * @param {string} who "leader", "own", or a player's address.
 * @param {{period?: string}} how
 * @returns {Promise<import("./index.js").Ghost | null>}
 */
export async function openGhost(rules, round, who, { period = "all" }) {
  const entry = await findEntry(rules, round, who.trim(), period).catch((error) => {
    throw forPlayer(error, "That player's round could not be loaded.");
  });
  if (!entry) return null;
  const { ticks_per_s } = rules.manifest;
  const steps = await stepping(rules, entry, 1000 / ticks_per_s, () => {});
  /** @type {import("./types.js").Move[]} */
  const moves = entry.moves;

  /** It moves as it is read, so it is in step whichever listener draws it. */
  function now() {
    if (steps.byTime) {
      // Half a tick, so that no rounding leaves it one behind.
      steps.draw(round.elapsedMs >= entry.outcome.duration_ms ? steps.last : Math.min(round.tick + 0.5, steps.last));
    } else {
      const tick = (round.elapsedMs * ticks_per_s) / 1000;
      steps.draw(moves.findLastIndex((move) => move[0] <= tick) + 1);
    }
    return steps.play;
  }

  return {
    id: entry.ticket_id,
    player: entry.player,
    setup: entry.setup,
    finalScore: entry.score,
    get state() {
      return now().state;
    },
    get view() {
      return now().view;
    },
    get score() {
      return now().score;
    },
    get ended() {
      now();
      return steps.hasEnded();
    },
  };
}

/** @param {SoloGame} rules @param {Round} round @param {string} who @param {string} period */
async function findEntry({ manifest }, { event, options }, who, period) {
  const routes = `/api/games/${manifest.name}`;
  // Of an event that is running, only a challenge's round to beat is open to view.
  const toBeat = who === "leader" && event && (await readEvent(event)).to_beat;
  if (toBeat) return getJson(`${routes}/entries/${toBeat.ticket_id}?${new URLSearchParams({ event })}`);
  const player = who === "own" ? currentSigner()?.address : who;
  if (!player) return null;
  const query = new URLSearchParams({ ...options, _size: "1", ...(who !== "leader" && { _around: player }) });
  const { rows, rank } = await getJson(`${routes}/boards/${encodeURIComponent(period)}?${query}`);
  return rows.length && (who === "leader" || rank) ? getJson(`${routes}/entries/${rows[0].ticket_id}`) : null;
}
