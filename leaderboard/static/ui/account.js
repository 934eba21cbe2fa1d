// Who is playing: a wallet's account, the guest key, or nobody yet. Every tab follows the same choice.
//
// A signer is `{address, guest, name, sign(text), introduce()}`. `sign` gives a hex signature, or throws
// an Error that is fit to show. `introduce` tells the leaderboard what it must know before a first score.

import { guestSeed, guestSigner, keepGuestSeed, newGuestSeed } from "./guest.js";
import { site } from "./site.js";
import { Stored, readEntry, storedKeys, writeEntry } from "./storage.js";
import { WalletError, openRequest } from "./wallet-requests.js";
import * as wallets from "./wallets.js";

/** `{guest: true, id}`, `{wallet: NAME, id}` or null. A new `id` tells other tabs of a choice made again. */
const lastChoice = new Stored("account", 1, null);
const listeners = new Set();

let signer = null;
let connection = null;

export const currentSigner = () => signer;

/** Gives a function that stops the listening. */
export function onSignerChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Uses this browser's guest key, which is made if need be. A `seed` takes that key's place. */
export async function useGuestKey(seed = guestSeed() ?? newGuestSeed()) {
  const guest = await guestSigner(seed);
  keepGuestSeed(seed);
  choose({ guest: true, id: Math.random() }, guest, null);
}

export async function useWallet(wallet) {
  const connected = await wallets.connect(wallet);
  if (!connected) throw new WalletError(`${wallet.name} has no Solana account to use.`);
  choose({ wallet: wallet.name, id: Math.random() }, connected, wallet);
}

export function signOut() {
  const wallet = connection?.wallet;
  choose(null, null, null);
  if (wallet) wallets.disconnect(wallet);
}

function choose(choice, next, wallet) {
  lastChoice.set(choice);
  dropPassesOfOthers(next?.address);
  become(next, wallet);
}

/** A pass is a stored `{wallet, …}` whose key ends in `-pass`. The page that uses it may not be open. */
function dropPassesOfOthers(address) {
  for (const key of storedKeys().filter((each) => each.endsWith("-pass"))) {
    const entry = readEntry(key);
    if (entry?.value && entry.value.wallet !== address) writeEntry(key, { ...entry, value: null });
  }
}

function become(next, wallet) {
  if (connection?.wallet !== wallet) {
    if (connection) openRequest()?.cancel();
    connection?.stopListening?.();
    const follow = (changed) => become(changed, wallet);
    connection = wallet && { wallet, stopListening: wallets.onAccountChange(wallet, follow) };
  }
  const same = next?.address === signer?.address && next?.guest === signer?.guest;
  signer = next;
  if (!same) listeners.forEach((listener) => listener(signer));
}

/** Takes up the choice of an earlier visit or of another tab, and asks the player nothing. */
async function followChoice() {
  const choice = lastChoice.get();
  const stillHolds = choice?.guest ? signer?.guest : choice && choice.wallet === connection?.wallet.name;
  if (!stillHolds) become(null, null);
  const wallet = wallets.solanaWallets().find(({ name }) => site.wallets && name === choice?.wallet) ?? null;
  const restoring = wallet ? wallets.reconnect(wallet) : choice?.guest && guestSeed() && guestSigner(guestSeed());
  // A locked wallet refuses, and the player then connects by hand.
  const next = await Promise.resolve(restoring).catch(() => null);
  if (next && JSON.stringify(choice) === JSON.stringify(lastChoice.get())) become(next, wallet);
}

lastChoice.onChange(followChoice);
wallets.onWalletsChange((changed) => {
  if (changed.some(({ name }) => name === lastChoice.get()?.wallet)) followChoice();
});
const firstChoice = followChoice();

/** Settles once a returning guest is the signer. A wallet may take any time, and is not waited for. */
export const guestRestored = lastChoice.get()?.guest ? firstChoice : Promise.resolve();
