// What the build gives a page in place of rules/js/sha256.js.

import { sha256 } from "@noble/hashes/sha2.js";
import { toHex, utf8 } from "./bytes.js";

/** @param {string} text */
export const sha256Hex = (text) => toHex(sha256(utf8(text)));
