// Ed25519 signing with the browser's WebCrypto. A page that lacks it, as on plain http, signs with @noble.

import { concat, fromBase64, fromHex } from "./bytes.js";

/** @typedef {{publicKey: Uint8Array, sign(message: Uint8Array<ArrayBuffer>): Promise<Uint8Array>}} KeyPair */

export const SEED_BYTES = 32;

/** What stands before the seed in an Ed25519 private key's PKCS #8 form (RFC 8410). */
const PKCS8_PREFIX = fromHex("302e020100300506032b657004220420");

/**
 * @param {Uint8Array} seed
 * @returns {Promise<KeyPair>}
 */
export const keyPairOf = (seed) => withWebCrypto(seed).catch(async () => (await import("./ed25519.js")).keyPair(seed));

/**
 * @param {Uint8Array} seed
 * @returns {Promise<KeyPair>}
 */
async function withWebCrypto(seed) {
  const key = await crypto.subtle.importKey("pkcs8", concat(PKCS8_PREFIX, seed), "Ed25519", true, ["sign"]);
  const { x } = await crypto.subtle.exportKey("jwk", key);
  return {
    publicKey: fromBase64(x),
    sign: async (message) => new Uint8Array(await crypto.subtle.sign("Ed25519", key, message)),
  };
}
