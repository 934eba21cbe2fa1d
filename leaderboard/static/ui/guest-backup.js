// A guest key with the player's profiles, as one code that can be saved and read on another device.
//
// The code is `guestkey1-BODY-CHECK`. BODY is `{seed, profiles}` as JSON in base64 without padding, and CHECK is
// the first 8 hex digits of BODY's SHA-256. A profile is whatever a game stores under a key that ends in `-profile`.

import { sha256Hex } from "../../rules/sha256.js";
import { fromBase64, toBase64, utf8 } from "./bytes.js";
import { readEntry, storedKeys, writeEntry } from "./storage.js";
import { laterStreak } from "./streaks.js";

/** @typedef {{version: number, value: unknown}} Entry */
/** @typedef {{seed: string, profiles: Record<string, Entry>}} Backup */

export const MAX_BACKUP_BYTES = 1_000_000;

const VERSION = "1";
const PROFILE_KEY = /^[\w./-]+-profile$/;
/** What mail, chats and editors add: line breaks, quoting, invisible marks, and the zero bytes of UTF-16. */
const NOISE = /[\s>\p{Cc}\p{Cf}]/gu;
const CODE = /guestkey(\d+)-([a-z\d+/]*)(?:-([\da-f]{8}))?/i;

/** @param {string} body */
const checkOf = (body) => sha256Hex(body).slice(0, 8);

/** @param {string} seed in hex */
export function writeBackup(seed) {
  const keys = storedKeys().filter((key) => PROFILE_KEY.test(key) && isEntry(readEntry(key)));
  const profiles = Object.fromEntries(keys.map((key) => [key, readEntry(key)]));
  const body = toBase64(utf8(JSON.stringify({ seed, profiles }))).replaceAll("=", "");
  return `guestkey${VERSION}-${body}-${checkOf(body)}`;
}

/**
 * Finds the code in a file's or a message's text. It throws an Error that is fit to show.
 * @param {string} text
 * @returns {Backup}
 */
export function readBackup(text) {
  if (text.length > MAX_BACKUP_BYTES) throw new Error("That is too long to be a saved guest key.");
  const [, version, body, check] = CODE.exec(text.replace(NOISE, "")) ?? [];
  if (!version) throw new Error("That is not a saved guest key. One starts with “guestkey”.");
  if (version !== VERSION) throw new Error("A newer version of this site saved that key. Reload and try again.");
  const backup = check === checkOf(body) ? parse(body) : null;
  if (!backup) throw new Error("That key is cut short or changed. Copy the whole of it again.");
  return backup;
}

/**
 * Adds a backup's profiles to this browser's. Doing it twice changes nothing more, and no record gets smaller.
 * A streak is no record: one that has been broken stays broken.
 * @param {Backup} backup
 */
export function mergeProfiles({ profiles }) {
  for (const [key, { version, value }] of Object.entries(profiles)) {
    const here = readEntry(key);
    if (!isEntry(here)) writeEntry(key, { version, value });
    else if (here.version === version) writeEntry(key, { version, value: mergeProfile(here.value, value) });
  }
}

/** @param {any} here @param {any} brought */
function mergeProfile(here, brought) {
  const merged = merge(here, brought);
  const haveStreaks = [here, brought].every((profile) => Number.isInteger(profile?.streak));
  return haveStreaks ? Object.assign({}, merged, laterStreak(here, brought)) : merged;
}

/**
 * @param {string} body
 * @returns {Backup | null}
 */
function parse(body) {
  try {
    const { seed, profiles } = JSON.parse(new TextDecoder().decode(fromBase64(body)));
    const sound = Object.entries(profiles).every(([key, entry]) => PROFILE_KEY.test(key) && isEntry(entry));
    return sound && typeof seed === "string" && /^[\da-f]{64}$/.test(seed) ? { seed, profiles } : null;
  } catch {
    return null;
  }
}

/**
 * @param {unknown} here
 * @param {unknown} brought
 * @returns {unknown}
 */
function merge(here, brought) {
  if (typeof here === "number" && typeof brought === "number") return Math.max(here, brought);
  if (Array.isArray(here) && Array.isArray(brought))
    return [...new Map([...here, ...brought].map((item) => [JSON.stringify(item), item])).values()];
  if (!isRecord(here) || !isRecord(brought)) return here ?? brought;
  const merged = Object.entries(here).map(([name, value]) => [name, merge(value, brought[name])]);
  return { ...brought, ...Object.fromEntries(merged) };
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {unknown} entry
 * @returns {entry is Entry}
 */
const isEntry = (entry) => isRecord(entry) && Number.isInteger(entry.version) && "value" in entry;
