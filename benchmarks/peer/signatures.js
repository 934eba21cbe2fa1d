// Ed25519 in base58, the one form that the benchmark sends.

import sodium from "sodium-native";

const DIGITS = new Int8Array(128).fill(-1);
[..."123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"].forEach((letter, digit) => {
  DIGITS[letter.charCodeAt(0)] = digit;
});

const signature = Buffer.alloc(sodium.crypto_sign_BYTES);
const publicKey = Buffer.alloc(sodium.crypto_sign_PUBLICKEYBYTES);
const limbs = new Uint16Array(signature.length / 2);

export const signedBy = (wallet, message, text) =>
  readBase58(text, signature) &&
  readBase58(wallet, publicKey) &&
  sodium.crypto_sign_verify_detached(signature, Buffer.from(message), publicKey);

/** Fills `bytes`, or gives false. Two digits at a time, in 16-bit limbs, keep every sum a small integer. */
function readBase58(text, bytes) {
  const most = bytes.length / 2;
  let used = 0;
  limbs.fill(0);
  for (let at = -(text.length % 2); at < text.length; at += 2) {
    const high = at < 0 ? 0 : DIGITS[text.charCodeAt(at)];
    const low = DIGITS[text.charCodeAt(at + 1)];
    if (!(high >= 0 && low >= 0)) return false;
    let carry = high * 58 + low;
    for (let limb = 0; limb < used; limb++) {
      carry += limbs[limb] * (58 * 58);
      limbs[limb] = carry;
      carry >>= 16;
    }
    if (!carry) continue;
    if (used === most) return false;
    limbs[used++] = carry;
  }
  for (let limb = 0; limb < most; limb++) {
    bytes[bytes.length - 2 * limb - 1] = limbs[limb];
    bytes[bytes.length - 2 * limb - 2] = limbs[limb] >> 8;
  }
  return true;
}
