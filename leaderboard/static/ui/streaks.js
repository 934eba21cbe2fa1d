// A profile's winning streaks, by the order in which its rounds were played, whatever order they were counted in.

/**
 * @typedef {object} Streaks
 * @property {[startedAt: number, won: boolean][]} [recent] The last rounds.
 * @property {number} streak As it stood before those.
 * @property {number} bestStreak The same.
 * @property {number} [streakAsOf] When the last round before those began. Until `recent` has been full, it is the
 *   number of rounds before those, which is less than any time.
 * @property {number} rounds
 */

const RECENT_ROUNDS = 100;

/** @param {Streaks} profile */
const asOf = ({ streakAsOf, rounds }) => streakAsOf ?? rounds;

/** A saved key may bring back rounds that `streak` has taken in since. @param {Streaks} profile */
const inOrder = (profile) => (profile.recent ?? []).filter(([at]) => at > asOf(profile)).sort(([one], [other]) => one - other);

/** @param {Streaks} profile */
export function streaksOf(profile, rounds = inOrder(profile)) {
  let { streak, bestStreak } = profile;
  for (const [, won] of rounds) {
    streak = won ? streak + 1 : 0;
    bestStreak = Math.max(bestStreak, streak);
  }
  return { streak, bestStreak };
}

/** Gives the fields that change. @param {Streaks} profile @param {number} startedAt @param {boolean} won */
export function withRound(profile, startedAt, won) {
  const rounds = inOrder(profile);
  const latest = rounds.at(-1)?.[0] ?? asOf(profile);
  // Where the device's date has been set back, the order of counting is all that is known.
  const at = latest > Date.now() || startedAt <= asOf(profile) ? latest + 1 : startedAt;
  const recent = inOrder({ ...profile, recent: [...rounds, [at, won]] });
  const oldest = recent.splice(0, recent.length - RECENT_ROUNDS);
  return { ...streaksOf(profile, oldest), streakAsOf: oldest.at(-1)?.[0] ?? asOf(profile), recent };
}

/** Of two copies of a profile, the streak of the one that had come further. @param {Streaks} here @param {Streaks} brought */
export function laterStreak(here, brought) {
  const later = asOf(brought) > asOf(here) ? brought : here;
  return { streak: later.streak, streakAsOf: asOf(later) };
}
