// Spellings of bytes.

const BASE58_DIGITS = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

export const utf8 = (text) => new TextEncoder().encode(text);

export const concat = (...parts) => Uint8Array.from(parts.flatMap((part) => [...part]));

export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

export const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));

export const fromBigEndian = (bytes) => BigInt(`0x0${toHex(bytes)}`);

export const toBigEndian = (number, length) => fromHex(number.toString(16).padStart(2 * length, "0"));

export function toBase58(bytes) {
  let digits = "";
  for (let rest = fromBigEndian(bytes); rest > 0n; rest /= 58n) digits = BASE58_DIGITS[rest % 58n] + digits;
  const leadingZeros = [...bytes, 1].findIndex((byte) => byte !== 0);
  return BASE58_DIGITS[0].repeat(leadingZeros) + digits;
}

export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** Takes the alphabet for URLs too, and needs no padding. */
export const fromBase64 = (text) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (digit) => digit.charCodeAt(0));
