// The log's texts: C2SP's signed-note, tlog-checkpoint and tlog-proof.

import { concat, fromBase64, fromHex, utf8 } from "../../ui/bytes.js";
import { isSignedBy, sameBytes } from "./crypto.js";
import { expect } from "./findings.js";

/** @typedef {import("./types.js").Checkpoint} Checkpoint */
/** @typedef {import("./types.js").Key} Key */

const KEY = /^([^\s+]+)\+([0-9a-f]{8})\+(A[\w+/]{43})$/;
const CHECKPOINT = /^(.+)\n(0|[1-9]\d{0,14})\n([\w+/]{43}=)\n(?:.+\n)*\n(?:— \S+ \S+\n)+$/;
const PROOF = /^c2sp\.org\/tlog-proof@v1\nextra (\S+)\nindex (0|[1-9]\d{0,14})\n((?:[\w+/]{43}=\n)*)\n(.+)$/s;

/** @param {string} text @returns {Key} */
export function readKey(text) {
  const parts = KEY.exec(text.trim());
  expect(parts, "What the site gives as its log's key is no key.");
  return { text: parts[0], name: parts[1], id: fromHex(parts[2]), publicKey: fromBase64(parts[3]).slice(1) };
}

/** @param {string} note @returns {Checkpoint} */
export function readCheckpoint(note) {
  const parts = CHECKPOINT.exec(note);
  expect(parts, "What the site gives as its checkpoint is no checkpoint.");
  return { note, origin: parts[1], size: Number(parts[2]), root: fromBase64(parts[3]) };
}

/** @param {string} text @returns {import("./types.js").Proof} */
export function readProof(text) {
  const parts = PROOF.exec(text);
  expect(parts, "What the site gives as the proof is no proof.");
  const path = parts[3].split("\n").filter(Boolean).map(fromBase64);
  return { text, leaf: fromBase64(parts[1]), index: Number(parts[2]), path, checkpoint: readCheckpoint(parts[4]) };
}

/** Other signatures, such as a witness's, are ignored. @param {Checkpoint} checkpoint @param {Key} key */
export async function hasSignature({ note }, key) {
  const end = note.lastIndexOf("\n\n") + 1;
  for (const line of note.slice(end).trim().split("\n")) {
    const [, name, spelled] = line.split(" ");
    const bytes = name === key.name ? fromBase64(spelled) : concat();
    if (sameBytes(bytes.slice(0, 4), key.id)) return isSignedBy(key.publicKey, bytes.slice(4), utf8(note.slice(0, end)));
  }
  return false;
}
