// Ed25519 signing (RFC 8032) for guest keys, where the browser has none: see key-pair.js.
// BigInt takes no constant time: this suits a key that guards a place on a board, and never one with funds.

import { concat, fromBigEndian, toBigEndian } from "./bytes.js";
import { sha512 } from "./sha512.js";

const PRIME = 2n ** 255n - 19n;
const ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

const reduce = (number) => ((number % PRIME) + PRIME) % PRIME;
const fromLittleEndian = (bytes) => fromBigEndian([...bytes].reverse());
const toLittleEndian = (number) => toBigEndian(number, 32).reverse();

/** Combines `unit` with itself `times` times, by doubling. */
function repeat(combine, neutral, unit, times) {
  let result = neutral;
  for (; times > 0n; times >>= 1n, unit = combine(unit, unit)) if (times & 1n) result = combine(result, unit);
  return result;
}

const invert = (number) => repeat((a, b) => reduce(a * b), 1n, number, PRIME - 2n);

const CURVE_D = reduce(-121665n * invert(121666n));
const BASE_X = 15112221349535400772501151409588531511454012693041857206046113283949847762202n;
const BASE_Y = reduce(4n * invert(5n));

// A point is [X, Y, Z, T], with x = X / Z, y = Y / Z and x * y = T / Z.
const NEUTRAL = [0n, 1n, 1n, 0n];
const BASE = [BASE_X, BASE_Y, 1n, reduce(BASE_X * BASE_Y)];

function add([x1, y1, z1, t1], [x2, y2, z2, t2]) {
  const a = (y1 - x1) * (y2 - x2);
  const b = (y1 + x1) * (y2 + x2);
  const c = 2n * CURVE_D * t1 * t2;
  const d = 2n * z1 * z2;
  const [e, f, g, h] = [b - a, d - c, d + c, b + a].map(reduce);
  return [e * f, g * h, f * g, e * h].map(reduce);
}

function encodedMultipleOfBase(scalar) {
  const [x, y, z] = repeat(add, NEUTRAL, BASE, scalar);
  const inverse = invert(z);
  return toLittleEndian(reduce(y * inverse) | ((reduce(x * inverse) & 1n) << 255n));
}

const hashToScalar = (...parts) => fromLittleEndian(sha512(concat(...parts))) % ORDER;

export function keyPair(seed) {
  const digest = sha512(seed);
  const secret = (fromLittleEndian(digest.subarray(0, 32)) & (2n ** 254n - 8n)) | (2n ** 254n);
  const publicKey = encodedMultipleOfBase(secret);
  function sign(message) {
    const nonce = hashToScalar(digest.subarray(32), message);
    const commitment = encodedMultipleOfBase(nonce);
    const challenge = hashToScalar(commitment, publicKey, message);
    return concat(commitment, toLittleEndian((nonce + challenge * secret) % ORDER));
  }
  return { publicKey, sign };
}
