// The current signer as the boards show it, with its card. While the site has not said, it has `unknown: true`.

import { currentSigner, onSignerChange } from "./account.js";
import { getJson } from "./api.js";

const RETRY_MS = 5000;

const listeners = new Set();
const cardListeners = new Set();
let me = null;
let retry = 0;

/** Calls back now and on each change, with a player or null. Gives a function that stops it. */
export function watchMe(listener) {
  listeners.add(listener);
  listener(me);
  return () => listeners.delete(listener);
}

export const currentPlayer = () => me;

/** Calls back when a board that is on show may be out of date: for another signer, or a card just saved or deleted. */
export function onPlayerChange(listener) {
  cardListeners.add(listener);
  const stop = onSignerChange(listener);
  return () => (cardListeners.delete(listener), stop());
}

/** Takes the site's answer to a change of card. */
export function cardChanged(profile) {
  if (profile.wallet === me?.wallet) become(profile);
  cardListeners.forEach((listener) => listener());
}

export async function refreshMe() {
  clearTimeout(retry);
  const signer = currentSigner();
  if (signer?.address !== me?.wallet) become(signer && { wallet: signer.address, guest: signer.guest, card: null, unknown: true });
  if (!signer) return;
  const known = await getJson(`/api/players/${signer.address}${signer.guest ? "?as=guest" : ""}`).catch(() => null);
  if (signer.address !== me?.wallet) return;
  if (known) become({ ...known, guest: signer.guest });
  else if (me.unknown) retry = window.setTimeout(refreshMe, RETRY_MS);
}

function become(player) {
  me = player;
  listeners.forEach((listener) => listener(me));
}

onSignerChange(refreshMe);
refreshMe();
