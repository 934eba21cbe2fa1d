// SHA-512 (FIPS 180-4), for Ed25519. Browsers give `crypto.subtle` to https and localhost pages alone.

import { concat, fromBigEndian, toBigEndian } from "./bytes.js";

const ROUNDS = 80;
const BLOCK_BYTES = 128;
const LENGTH_BYTES = 16;

const word = (number) => BigInt.asUintN(64, number);
const rotate = (x, bits) => word((x >> bits) | (x << (64n - bits)));

const primes = [];
for (let n = 2n; primes.length < ROUNDS; n++) if (primes.every((prime) => n % prime)) primes.push(n);

/** The first 64 bits after the point of a number's square or cube root, found bit by bit. */
function rootFraction(number, degree) {
  let root = 0n;
  for (let bit = 1n << 68n; bit; bit >>= 1n)
    if ((root | bit) ** degree <= number << (64n * degree)) root |= bit;
  return word(root);
}

const INITIAL_STATE = primes.slice(0, 8).map((prime) => rootFraction(prime, 2n));
const ROUND_CONSTANTS = primes.map((prime) => rootFraction(prime, 3n));

export function sha512(message) {
  const zeros = new Uint8Array(-(message.length + 1 + LENGTH_BYTES) & (BLOCK_BYTES - 1));
  const padded = concat(message, [0x80], zeros, toBigEndian(BigInt(8 * message.length), LENGTH_BYTES));
  let state = INITIAL_STATE;
  for (let at = 0; at < padded.length; at += BLOCK_BYTES) {
    state = compress(state, padded.subarray(at, at + BLOCK_BYTES));
  }
  return concat(...state.map((value) => toBigEndian(value, 8)));
}

function compress(state, block) {
  const w = Array.from({ length: 16 }, (_, i) => fromBigEndian(block.subarray(8 * i, 8 * i + 8)));
  for (let i = 16; i < ROUNDS; i++) {
    const small0 = rotate(w[i - 15], 1n) ^ rotate(w[i - 15], 8n) ^ (w[i - 15] >> 7n);
    const small1 = rotate(w[i - 2], 19n) ^ rotate(w[i - 2], 61n) ^ (w[i - 2] >> 6n);
    w[i] = word(w[i - 16] + small0 + w[i - 7] + small1);
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < ROUNDS; i++) {
    const big0 = rotate(a, 28n) ^ rotate(a, 34n) ^ rotate(a, 39n);
    const big1 = rotate(e, 14n) ^ rotate(e, 18n) ^ rotate(e, 41n);
    const mixed = h + big1 + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[i] + w[i];
    const majority = (a & b) ^ (a & c) ^ (b & c);
    [a, b, c, d, e, f, g, h] = [word(mixed + big0 + majority), a, b, c, word(d + mixed), e, f, g];
  }
  return [a, b, c, d, e, f, g, h].map((value, i) => word(state[i] + value));
}
