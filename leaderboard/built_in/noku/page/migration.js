// Brings what earlier releases stored in the browser to where today's page reads it. Running it again changes nothing.

import { Stored, readEntry, storedKeys } from "../../../static/ui/storage.js";

const LEAD_MS = 3000;

export function migrateStorage() {
  splitPendingRounds();
  moveCountedMarks();
  moveLevel();
}

/** 0.1 kept every pending round in one list. A round of Noku has too few moves to need a second part. */
function splitPendingRounds() {
  const stored = new Stored("noku-pending", 1, []);
  /** @type {any[]} */
  const old = stored.get();
  for (const { level, seed, room, moves, expiresAt, seals, signature, ...same } of old) {
    if (readEntry(`round-${same.id}`)) continue;
    new Stored(`round-${same.id}-0`, 1, []).set(moves);
    if (!readEntry(`round-${same.id}-0`)) continue;
    new Stored(`round-${same.id}`, 1, null).set({
      ...same,
      game: "noku/1",
      setup: { level, seed, room },
      leadMs: LEAD_MS,
      lifeMs: expiresAt - same.startsAt,
      length: moves.length,
      revision: 0,
      ended: Boolean(same.counted || seals),
      seal: seals?.seal,
      fallback: seals?.fallback,
      // With a fallback, only the verdict tells which flips count.
      doubtful: Boolean(seals?.fallback),
      signature: signature ?? undefined,
    });
  }
  if (old.length && old.every(({ id }) => readEntry(`round-${id}`))) stored.remove();
}

/** A round of 0.1 says by itself that the profile has counted it. Today the profile lists such rounds. */
function moveCountedMarks() {
  const heads = storedKeys().flatMap((key) => (/^round-[^-]+$/.test(key) ? (readEntry(key)?.value ?? []) : []));
  const ids = heads.filter((head) => head.counted).map((head) => head.id);
  if (!ids.length) return;
  const stored = new Stored("noku-profile", 1, null);
  const profile = stored.get();
  if (profile) stored.set({ ...profile, counted: [...new Set([...(profile.counted ?? []), ...ids])] });
}

function moveLevel() {
  const stored = new Stored("noku-level", 1, null);
  const level = stored.get();
  if (!level) return;
  new Stored("options-noku/1", 1, {}).set({ level });
  if (readEntry("options-noku/1")) stored.remove();
}
