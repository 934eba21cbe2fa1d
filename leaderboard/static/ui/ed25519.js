// Ed25519 signing for guest keys, where the browser has none: see key-pair.js.

import { getPublicKey, hashes, sign } from "@noble/ed25519";
import { sha512 } from "@noble/hashes/sha2.js";

hashes.sha512 = sha512;

/** @param {Uint8Array} seed @returns {import("./key-pair.js").KeyPair} */
export const keyPair = (seed) => ({ publicKey: getPublicKey(seed), sign: async (message) => sign(message, seed) });
