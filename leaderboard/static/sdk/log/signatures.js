// A wallet's signature, in each of the spellings and packagings that a record may keep it in.

import { concat, fromBase64, fromBigEndian, fromHex, utf8 } from "../../ui/bytes.js";
import { isSignedBy, sameBytes } from "./crypto.js";
import { signerIndex, usualForms } from "./offchain.js";

/** @typedef {import("./types.js").Bytes} Bytes */

const SIGNATURE_BYTES = 64;
const POINT_BYTES = 32;
const BASE58_DIGITS = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
const FIELD_PRIME = 2n ** 255n - 19n;
const ORDER_8_Y = 0x7a03ac9277fdc74ec6cc392cfa53202a0f67100d760b3cba4fd84d3d706a17c7n;
const SMALL_ORDER_YS = [0n, 1n, FIELD_PRIME - 1n, ORDER_8_Y, FIELD_PRIME - ORDER_8_Y];

/** @param {string} wallet @param {string} text @param {unknown} given */
export async function walletSigned(wallet, text, given) {
  const [key, message] = [fromBase58(wallet), utf8(text)];
  if (!key || hasSmallOrder(key)) return false;
  for (const [signatures, attached] of readings(given).flatMap(unpack)) {
    for (const [signature, signed] of candidates(signatures, attached, message, key)) {
      if (!hasSmallOrder(signature.slice(0, POINT_BYTES)) && (await isSignedBy(key, signature, signed))) return true;
    }
  }
  return false;
}

/** Anybody can sign for such a key. The verifier refuses these points, and some browsers do not. @param {Bytes} point */
function hasSmallOrder(point) {
  return SMALL_ORDER_YS.includes(BigInt.asUintN(255, fromBigEndian([...point].reverse())) % FIELD_PRIME);
}

/** One string can be valid in two spellings. @param {unknown} value @returns {Bytes[]} */
function readings(value) {
  if (typeof value !== "string") return [fromArray(value) ?? new Uint8Array()];
  const text = value.trim();
  const hex = text.replace(/^0x|\s/gi, "");
  return [
    () => fromBase58(text),
    () => fromBase64(text.replace(/\s/g, "").replace(/=+$/, "")),
    () => /^([0-9a-f]{2})+$/i.test(hex) && fromHex(hex),
    () => fromArray(JSON.parse(/^[[{]/.test(text) ? text : `[${text}]`)),
  ].flatMap((read) => {
    try {
      const bytes = read();
      return bytes ? [bytes] : [];
    } catch {
      return [];
    }
  });
}

/** An array of bytes, or what `JSON.stringify` makes of a Buffer or a Uint8Array. @param {any} value */
function fromArray(value) {
  const numbers = Object.values((value?.type === "Buffer" ? value.data : value) ?? {});
  return numbers.every((each) => Number.isInteger(each) && each >= 0 && each < 256) ? Uint8Array.from(numbers) : null;
}

/** Each way to split a package into signatures and what came with them. @param {Bytes} bytes */
function unpack(bytes) {
  if (bytes.length < SIGNATURE_BYTES) return [];
  const envelopeEnd = 1 + SIGNATURE_BYTES * bytes[0];
  return [
    [bytes.slice(0, SIGNATURE_BYTES), bytes.slice(SIGNATURE_BYTES)],
    [bytes.slice(-SIGNATURE_BYTES), bytes.slice(0, -SIGNATURE_BYTES)],
    ...(bytes[0] && envelopeEnd < bytes.length ? [[bytes.slice(1, envelopeEnd), bytes.slice(envelopeEnd)]] : []),
  ];
}

/**
 * Each signature that may be the wallet's, with the bytes that it would have to cover.
 * @param {Bytes} signatures @param {Bytes} attached @param {Bytes} message @param {Bytes} key @returns {Bytes[][]}
 */
function candidates(signatures, attached, message, key) {
  const isOne = signatures.length === SIGNATURE_BYTES;
  if (!attached.length || sameBytes(attached, message)) {
    return isOne ? [message, ...usualForms(message, key)].map((signed) => [signatures, signed]) : [];
  }
  // An envelope has a signature for each signer, in their order.
  const index = signerIndex(attached, message, key);
  const start = isOne ? 0 : SIGNATURE_BYTES * index;
  return index >= 0 && start < signatures.length ? [[signatures.slice(start, start + SIGNATURE_BYTES), attached]] : [];
}

/** @param {string} text @returns {Bytes | null} */
function fromBase58(text) {
  const digits = Array.from(text, (digit) => BASE58_DIGITS.indexOf(digit));
  if (digits.includes(-1)) return null;
  const hex = digits.reduce((number, digit) => number * 58n + BigInt(digit), 0n).toString(16);
  const zeros = new Uint8Array([...digits, 1].findIndex(Boolean));
  return concat(zeros, fromHex(hex.length % 2 ? `0${hex}` : hex));
}
