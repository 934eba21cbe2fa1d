// The player's own record, kept in this browser. Practice counts too.

import { Stored } from "../../../static/ui/storage.js";
import { withRound } from "../../../static/ui/streaks.js";
import { levelAndSeed } from "./game.js";

export const profile = new Stored("noku-profile", 1, {
  rounds: 0,
  wins: 0,
  streak: 0,
  bestStreak: 0,
  bestScores: {},
  badges: [],
});

/** More ranked rounds than a browser keeps at once. */
const REMEMBERED_IDS = 100;

/** What `countRound` gave for each round that this tab has looked at. */
const counts = new WeakMap();

/** Fires "count" when this tab has counted a round. */
export const counting = new EventTarget();

/**
 * A final round's outcome. A ranked one may have run out of time before the site said which flips count. Fewer flips
 * might not have won, so its win is "unknown", and it earns nothing.
 */
export function outcomeOf(round) {
  const outcome = round.state.round.outcome();
  if (round.isConfirmed) return outcome;
  return { ...outcome, result: outcome.result === "win" ? "unknown" : outcome.result, score: null, badges: [] };
}

/** Counts a round whose outcome is final, unless some tab has. */
export function countOnce(round) {
  if (!counts.has(round)) {
    const startedAt = round.head?.startsAt ?? Date.now();
    counts.set(round, { badges: [] });
    counts.set(round, countRound(levelAndSeed(round.setup).level, outcomeOf(round), startedAt, round.id));
  }
  return counts.get(round);
}

/**
 * Gives the badges that the round was the first to earn, and the level's best score before it.
 * A ranked round's `id` is saved in the same write as its count, so two tabs cannot both add it.
 */
export function countRound(level, { result, score, badges }, startedAt, id) {
  const before = profile.get();
  const counted = before.counted ?? [];
  if (counted.includes(id)) return { badges: [] };
  const [won, bestBefore] = [result === "win", before.bestScores[level]];
  const fresh = badges.filter((badge) => !before.badges.includes(badge));
  profile.set({
    ...before,
    ...(result !== "unknown" && withRound(before, startedAt, won)),
    rounds: before.rounds + 1,
    wins: before.wins + Number(won),
    bestScores: { ...before.bestScores, ...(score !== null && { [level]: Math.max(bestBefore ?? 0, score) }) },
    badges: [...before.badges, ...fresh],
    counted: id ? [...counted, id].slice(-REMEMBERED_IDS) : counted,
  });
  counting.dispatchEvent(new Event("count"));
  return { badges: fresh, bestBefore };
}
