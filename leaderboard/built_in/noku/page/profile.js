// The player's own record, kept in this browser. Practice counts too.

import { Stored } from "../../../static/ui/storage.js";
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

/** The new badges of each round that this tab has looked at. */
const badgesOf = new WeakMap();

/** Fires "count" when this tab has counted a round. */
export const counting = new EventTarget();

/** Counts a round whose outcome is final, unless some tab has. Gives the badges that it was the first to earn. */
export function countOnce(round) {
  if (!badgesOf.has(round)) {
    badgesOf.set(round, []);
    badgesOf.set(round, countRound(levelAndSeed(round.setup).level, round.state.round.outcome(), round.id));
  }
  return badgesOf.get(round);
}

/** A ranked round's `id` is saved in the same write as its count, so two tabs cannot both add it. */
export function countRound(level, { result, score, badges }, id) {
  const before = profile.get();
  const counted = before.counted ?? [];
  if (counted.includes(id)) return [];
  const won = result === "win";
  const streak = won ? before.streak + 1 : 0;
  const fresh = badges.filter((badge) => !before.badges.includes(badge));
  profile.set({
    rounds: before.rounds + 1,
    wins: before.wins + Number(won),
    streak,
    bestStreak: Math.max(before.bestStreak, streak),
    bestScores: { ...before.bestScores, [level]: Math.max(before.bestScores[level] ?? 0, score) },
    badges: [...before.badges, ...fresh],
    counted: id ? [...counted, id].slice(-REMEMBERED_IDS) : counted,
  });
  counting.dispatchEvent(new Event("count"));
  return fresh;
}
