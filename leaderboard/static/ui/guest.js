// The guest key: a key pair that this browser makes and keeps, for a player with no wallet.
// On a portal the keeper has it, and a seed here only stands for that one.

import { postJson, siteUrl } from "./api.js";
import { fromHex, toBase58, toHex, utf8 } from "./bytes.js";
import { askKeeper, isOnPortal } from "./keeper.js";
import { SEED_BYTES, keyPairOf } from "./key-pair.js";
import { Stored } from "./storage.js";
import { toast } from "./toast.js";

/** Signed by the key itself, so that nobody can have another's wallet shown as a guest. */
const DECLARATION = "This is a guest key, kept in a browser.";

const storedSeed = new Stored("guest-key", 1, null);

/** Whether the keeper has a key. */
const isKept = () => new Stored(`guest-key-kept ${siteUrl("/")}`, 1, false);
let carrying = null;

/** In hex, or null where this browser has no guest key. */
export const guestSeed = () => storedSeed.get() ?? (isOnPortal() && isKept().get() ? "kept" : null);

export const keepGuestSeed = (seed) => (isOnPortal() ? isKept().set(seed !== null) : storedSeed.set(seed));

/** Moves a key out of a portal's storage, once the keeper has stored it. */
export function carryGuestKeyOver() {
  const seed = storedSeed.get();
  if (!seed || !isOnPortal()) return null;
  return (carrying ??= askKeeper({ type: "carry over", seed })
    .then((isStored) => isStored && (isKept().set(true), storedSeed.remove()))
    .finally(() => (carrying = null)));
}

export const newGuestSeed = () => toHex(crypto.getRandomValues(new Uint8Array(SEED_BYTES)));

export const guestAddress = async (seed) => (await guestSigner(seed)).address;

export async function guestSigner(seed) {
  if (isOnPortal()) return keptSigner();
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

async function keptSigner() {
  await carryGuestKeyOver();
  const { wallet, isStored } = await askKeeper({ type: "guest" });
  if (!isStored) toast("This browser lets the leaderboard store nothing here. Save your guest key to keep it.");
  return {
    address: wallet,
    guest: true,
    name: "Guest key",
    sign: (text) => askKeeper({ type: "sign", wallet, text }),
    introduce: () => askKeeper({ type: "introduce", wallet }),
  };
}
