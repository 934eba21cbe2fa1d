// The guest key: a key pair that this browser makes and keeps, for a player with no wallet.

import { postJson } from "./api.js";
import { fromHex, toBase58, toHex, utf8 } from "./bytes.js";
import { SEED_BYTES, keyPairOf } from "./key-pair.js";
import { Stored } from "./storage.js";

/** Signed by the key itself, so that nobody can have another's wallet shown as a guest. */
const DECLARATION = "This is a guest key, kept in a browser.";

const storedSeed = new Stored("guest-key", 1, null);

/** In hex, or null where this browser has no guest key. */
export const guestSeed = () => storedSeed.get();

export const keepGuestSeed = (seed) => storedSeed.set(seed);

export const newGuestSeed = () => toHex(crypto.getRandomValues(new Uint8Array(SEED_BYTES)));

export const guestAddress = async (seed) => (await guestSigner(seed)).address;

export async function guestSigner(seed) {
  const { publicKey, sign } = await keyPairOf(fromHex(seed));
  const address = toBase58(publicKey);
  const signText = async (text) => toHex(await sign(utf8(text)));
  let declared = false;
  return {
    address,
    guest: true,
    name: "Guest key",
    sign: signText,
    async introduce() {
      if (!declared)
        await postJson("/api/guests", { wallet: address, signature: await signText(DECLARATION) });
      declared = true;
    },
  };
}
