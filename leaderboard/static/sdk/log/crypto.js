// Hashes and signatures, with the browser's own WebCrypto.

import { toHex, utf8 } from "../../ui/bytes.js";
import { Unchecked } from "./findings.js";

/** @typedef {import("./types.js").Bytes} Bytes */

function subtle() {
  if (!crypto.subtle) throw new Unchecked("A browser can check this only on a page that came over https.");
  return crypto.subtle;
}

/** @param {Bytes} bytes */
export const sha256 = async (bytes) => new Uint8Array(await subtle().digest("SHA-256", bytes));

/** @param {string} text */
export const sha256Hex = async (text) => toHex(await sha256(utf8(text)));

/** @param {Bytes} a @param {Bytes} b */
export const sameBytes = (a, b) => toHex(a) === toHex(b);

/** @param {Bytes} publicKey @param {Bytes} signature @param {Bytes} message */
export async function isSignedBy(publicKey, signature, message) {
  const key = await subtle()
    .importKey("raw", publicKey, "Ed25519", false, ["verify"])
    .catch((/** @type {Error} */ error) => {
      if (error.name === "NotSupportedError") throw new Unchecked("This browser is too old to check signatures.");
    });
  return !!key && subtle().verify("Ed25519", key, signature, message);
}
