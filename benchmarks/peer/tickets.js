// The verifier's own tickets, so that both servers are sent the very same requests.

import { unpack } from "msgpackr";
import sodium from "sodium-native";
import { hash } from "./hash.js";

const PREFIX = "t1.";
const TAG_BYTES = 16;

/** Gives a function from a ticket's text to its fields, or to null if the ticket is not ours. */
export function ticketReader(secret, audience) {
  const key = hash("blake2b512", JSON.stringify(["ticket", audience, secret]), "buffer");
  const dueTag = Buffer.alloc(TAG_BYTES);
  return (text) => {
    const dot = text.lastIndexOf(".");
    const tag = Buffer.from(text.slice(dot + 1), "hex");
    sodium.crypto_generichash(dueTag, Buffer.from(text.slice(0, dot)), key);
    if (tag.length !== TAG_BYTES || !sodium.sodium_memcmp(tag, dueTag)) return null;
    const fields = unpack(Buffer.from(text.slice(PREFIX.length, dot), "base64url"));
    const [id, game, wallet, , setup, issuedAtMs, expiresAtMs] = fields;
    return { id, game, wallet, setup, issuedAtMs: Number(issuedAtMs), expiresAtMs: Number(expiresAtMs) };
  };
}
