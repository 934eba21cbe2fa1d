// The current signer as the boards show it, with its card.

import { currentSigner, onSignerChange } from "./account.js";
import { getJson } from "./api.js";

const listeners = new Set();
let me = null;

/** Calls back now and on each change, with a player or null. Gives a function that stops it. */
export function watchMe(listener) {
  listeners.add(listener);
  listener(me);
  return () => listeners.delete(listener);
}

export const currentPlayer = () => me;

export async function refreshMe() {
  const signer = currentSigner();
  if (signer?.address !== me?.wallet)
    become(signer && { wallet: signer.address, guest: signer.guest, card: null });
  if (!signer) return;
  // Offline, the address stands in for the card.
  const known = await getJson(`/api/players/${signer.address}`).catch(() => null);
  if (known && signer === currentSigner()) become({ ...known, guest: signer.guest });
}

function become(player) {
  me = player;
  listeners.forEach((listener) => listener(me));
}

onSignerChange(refreshMe);
refreshMe();
