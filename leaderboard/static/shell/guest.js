// The guest key: a key pair that this browser makes and keeps, for a player with no wallet.

import { postJson } from "./api.js";
import { fromHex, toBase58, toHex, utf8 } from "./bytes.js";
import { SEED_BYTES, keyPair } from "./ed25519.js";
import { Stored } from "./storage.js";

/** Signed by the key itself, so that nobody can have another's wallet shown as a guest. */
const DECLARATION = "This is a guest key, kept in a browser.";

const storedSeed = new Stored("guest-key", 1, null);

export const hasGuestKey = () => storedSeed.get() !== null;

/** The signer for this browser's guest key, which is made on first use. */
export function guestSigner() {
  if (!hasGuestKey()) storedSeed.set(toHex(crypto.getRandomValues(new Uint8Array(SEED_BYTES))));
  const { publicKey, sign } = keyPair(fromHex(storedSeed.get()));
  const address = toBase58(publicKey);
  const signText = async (text) => toHex(sign(utf8(text)));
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
