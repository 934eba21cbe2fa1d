// The last checkpoint that this browser saw, and whether the site's log still begins with it.

import { siteUrl } from "../../ui/api.js";
import { Stored } from "../../ui/storage.js";
import { expect } from "./findings.js";
import { beginsWith } from "./merkle.js";
import { readCheckpoint } from "./notes.js";
import { readBytes } from "./site.js";

/** @typedef {{key: string, note: string}} Seen */
/** @typedef {import("./types.js").Checkpoint} Checkpoint */
/** @typedef {import("./types.js").Key} Key */

/** @type {Stored | undefined} */
let stored;
/** By address, since several sites may lie under one origin. */
const seen = () => (stored ??= new Stored(`log-seen ${siteUrl("/")}`, 1, null));

/** @returns {Seen | null} */
export function lastSeen() {
  const value = seen().get();
  return typeof value?.key === "string" && typeof value.note === "string" ? value : null;
}

/** @param {Key} key @param {Checkpoint} checkpoint */
export const remember = (key, { note }) => seen().set({ key: key.text, note });

/**
 * A checkpoint that the log has departed from stays, so that the warning does too.
 * @param {Seen | null} before As it was before `now` was asked for: another tab may since have seen a later one.
 * @param {Key} key
 * @param {Checkpoint} now
 * @returns {Promise<string | Omit<import("./types.js").Finding, "title">>}
 */
export async function checkHistory(before, key, now) {
  const shown = before ? await compare(before, key, now) : null;
  if (lastSeen()?.note === before?.note) remember(key, now);
  return shown ?? { state: "note", text: "This is the first check in this browser. The next is compared with it." };
}

/** @param {Seen} before @param {Key} key @param {Checkpoint} now */
async function compare(before, key, now) {
  const then = readCheckpoint(before.note);
  expect(key.text === before.key, "The site's history has changed: its log has another key than at your last check.");
  const why = then.origin === now.origin ? "" : " The site has begun a new log, as it does after restoring a backup.";
  expect(
    await beginsWith(now, then, readBytes),
    `The site's history has changed: its log no longer holds all that it held at your last check.${why}`,
  );
  return `All that the log held at your last check is still in it, unchanged.${why}`;
}
