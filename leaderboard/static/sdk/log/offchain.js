// Solana's off-chain header, which hardware wallets put before the message that they sign.
// The verifier's `crypto/offchain.py` has the same rules, and both are tested on one file of vectors.

import { concat, toBigEndian, utf8 } from "../../ui/bytes.js";
import { sameBytes } from "./crypto.js";

/** @typedef {import("./types.js").Bytes} Bytes */

const PREFIX = concat([0xff], utf8("solana offchain"));
const KEY_BYTES = 32;
const DOMAIN_BYTES = 32;
const LONGEST_MESSAGE = 0xffff;
const [ASCII, SHORT_UTF8, LONG_UTF8] = [0, 1, 2];

/**
 * The message under each header that a wallet may have added without showing it.
 * @param {Bytes} message @param {Bytes} key @returns {Bytes[]}
 */
export function usualForms(message, key) {
  if (message.length > LONGEST_MESSAGE) return [];
  const [[format], length] = [formatsOf(message), lengthOf(message)];
  const headers = [
    concat([0, format], length),
    concat([0], new Uint8Array(DOMAIN_BYTES), [format, 1], key, length),
    concat([1, 1], key),
    concat([1, 1], key, length),
  ];
  return headers.map((header) => concat(PREFIX, header, message));
}

/**
 * The key's place among the signers, if `signed` is just this message under a header that it may sign. Else -1.
 * @param {Bytes} signed @param {Bytes} message @param {Bytes} key
 */
export function signerIndex(signed, message, key) {
  const headerEnd = signed.length - message.length;
  if (headerEnd <= PREFIX.length || message.length > LONGEST_MESSAGE) return -1;
  if (!sameBytes(signed.slice(0, PREFIX.length), PREFIX) || !sameBytes(signed.slice(headerEnd), message)) return -1;
  const [version, rest] = [signed[PREFIX.length], signed.slice(PREFIX.length + 1, headerEnd)];
  const [formats, length] = [formatsOf(message), lengthOf(message)];
  if (version === 1) return indexInList(rest, key, [new Uint8Array(), length]);
  if (version !== 0) return -1;
  if (sameBytes(rest.slice(1), length)) return formats.includes(rest[0]) ? 0 : -1;
  return formats.includes(rest[DOMAIN_BYTES]) ? indexInList(rest.slice(DOMAIN_BYTES + 1), key, [length]) : -1;
}

/** `list` is a count, that many keys, and one of `ends`. @param {Bytes} list @param {Bytes} key @param {Bytes[]} ends */
function indexInList(list, key, ends) {
  const keysEnd = 1 + KEY_BYTES * (list[0] ?? 0);
  if (list.length < keysEnd || !ends.some((end) => sameBytes(list.slice(keysEnd), end))) return -1;
  const signers = Array.from({ length: list[0] }, (_, at) => list.slice(1 + KEY_BYTES * at, 1 + KEY_BYTES * (at + 1)));
  return signers.findIndex((signer) => sameBytes(signer, key));
}

/** The formats that the message may be marked as, the narrowest first. @param {Bytes} message */
function formatsOf(message) {
  const isPrintable = message.every((byte) => byte >= 0x20 && byte < 0x7f);
  return isPrintable ? [ASCII, SHORT_UTF8, LONG_UTF8] : [SHORT_UTF8, LONG_UTF8];
}

/** @param {Bytes} message */
const lengthOf = (message) => toBigEndian(message.length, 2).reverse();
