// What a ticket says. A player's signature covers its text, and so its game, its players and its seed.

import { fromBase64, fromBigEndian } from "../../ui/bytes.js";
import { Unchecked } from "./findings.js";

const NEWER = "This page cannot read a ticket of this kind.";
/** @type {Record<number, unknown>} */
const CONSTANTS = { 0xc0: null, 0xc2: false, 0xc3: true };

/** @param {string} text @returns {import("./types.js").Ticket} */
export function readTicket(text) {
  const [version, body] = text.split(".");
  if (version !== "t1" && version !== "t2") throw new Unchecked(NEWER);
  const [ticket_id, game, wallet, opponent, setup, , , , context = null, , secretHash = null] = unpack(fromBase64(body));
  return { ticket_id, game, wallet, opponent, setup, context, secretHash };
}

/** The part of MessagePack that tickets use. @param {Uint8Array} bytes */
function unpack(bytes) {
  let at = 0;

  /** @param {number} count */
  function take(count) {
    if (at + count > bytes.length) throw new Unchecked(NEWER);
    return bytes.subarray(at, (at += count));
  }

  const unsigned = (/** @type {number} */ size) => Number(fromBigEndian(take(size)));
  const signed = (/** @type {number} */ size) => Number(BigInt.asIntN(8 * size, fromBigEndian(take(size))));
  const string = (/** @type {number} */ length) => new TextDecoder().decode(take(length));
  const list = (/** @type {number} */ length) => Array.from({ length }, next);
  const map = (/** @type {number} */ length) => Object.fromEntries(Array.from({ length }, () => list(2)));

  /** @returns {any} */
  function next() {
    const [tag] = take(1);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return map(tag - 0x80);
    if (tag < 0xa0) return list(tag - 0x90);
    if (tag < 0xc0) return string(tag - 0xa0);
    if (tag >= 0xe0) return tag - 0x100;
    if (tag in CONSTANTS) return CONSTANTS[tag];
    if (tag >= 0xcc && tag <= 0xcf) return unsigned(2 ** (tag - 0xcc));
    if (tag >= 0xd0 && tag <= 0xd3) return signed(2 ** (tag - 0xd0));
    if (tag === 0xd9 || tag === 0xda) return string(unsigned(tag - 0xd8));
    if (tag === 0xdc) return list(unsigned(2));
    if (tag === 0xde) return map(unsigned(2));
    throw new Unchecked(NEWER);
  }

  return next();
}
