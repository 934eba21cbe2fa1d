// The player's own record, kept in this browser. Practice counts too.

import { Stored } from "../shell/storage.js";

export const profile = new Stored("noku-profile", 1, {
  rounds: 0,
  wins: 0,
  streak: 0,
  bestStreak: 0,
  bestScores: {},
  badges: [],
});

/** Counts a finished round, and gives the badges that it earned for the first time. */
export function countRound(level, { result, score, badges }) {
  const before = profile.get();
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
  });
  return fresh;
}
