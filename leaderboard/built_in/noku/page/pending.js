// Noku's ranked rounds. Each goes on, is sealed and counts in the profile, whatever screen is on show.

import { NOKU } from "../../../rules/index.js";
import { Rounds } from "../../../static/sdk/rounds.js";
import { SavedRound } from "../../../static/ui/saved-rounds.js";
import { go } from "../../../static/ui/router.js";
import { Stored, readEntry } from "../../../static/ui/storage.js";
import { countOnce } from "./profile.js";
import { GAME } from "./game.js";

const VERSION_1_LEAD_MS = 3000;

export const rounds = new Rounds(GAME);

export function loadRounds() {
  takeOverVersion1();
  rounds.onProgress((round) => round.final && countOnce(round));
  return rounds.load();
}

/** `choice` is `{level}` or `{room}`, or empty for an `event`. Throws an SdkError. */
export async function startRankedRound(choice, { event } = {}) {
  const from = location.hash;
  const round = await rounds.start(choice, event);
  if (location.hash === from) go(`round/${round.id}`);
  // The player has gone elsewhere meanwhile. An event's try is spent, so that one stays on the first screen.
  else if (event) round.leave();
  else round.discard();
}

/** Version 1 kept every pending round in one list. */
function takeOverVersion1() {
  const stored = new Stored("noku-pending", 1, []);
  const old = stored.get();
  for (const { level, seed, room, moves, expiresAt, seals, signature, ...same } of old) {
    const saved = SavedRound.of(same.id);
    if (saved.head) continue;
    const times = {
      leadMs: VERSION_1_LEAD_MS,
      lifeMs: expiresAt - same.startsAt,
      ended: Boolean(same.counted || seals),
    };
    // With a fallback, only the verdict tells which flips count.
    const sealing = { seal: seals?.seal, fallback: seals?.fallback, doubtful: Boolean(seals?.fallback) };
    saved.create(
      {
        ...same,
        game: NOKU.game,
        setup: { level, seed, room },
        ...times,
        ...sealing,
        signature: signature ?? undefined,
      },
      moves,
    );
  }
  if (old.length && old.every(({ id }) => readEntry(`round-${id}`))) stored.remove();
}
