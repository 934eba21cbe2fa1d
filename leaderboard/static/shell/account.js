// Who is playing: a wallet's account, the guest key, or nobody yet.
//
// A signer is `{address, guest, name, sign(text), introduce()}`. `sign` gives a hex signature, or throws
// an Error that is fit to show. `introduce` tells the leaderboard what it must know before a first score.

import { guestSigner } from "./guest.js";
import { Stored } from "./storage.js";
import * as wallets from "./wallets.js";

/** `{guest: true}`, `{wallet: NAME}` or null. */
const lastChoice = new Stored("account", 1, null);
const listeners = new Set();

let signer = lastChoice.get()?.guest ? guestSigner() : null;
let connection = null;

export const currentSigner = () => signer;

/** Gives a function that stops the listening. */
export function onSignerChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useGuestKey() {
  leaveWallet();
  lastChoice.set({ guest: true });
  become(guestSigner());
}

export async function useWallet(wallet, { silent = false } = {}) {
  const connected = await wallets.connect(wallet, { silent });
  if (!connected) throw new Error(`${wallet.name} has no Solana account to use.`);
  if (silent && signer) return;
  leaveWallet();
  connection = { wallet, stopListening: wallets.onAccountChange(wallet, become) };
  lastChoice.set({ wallet: wallet.name });
  become(connected);
}

export async function signOut() {
  const wallet = connection?.wallet;
  leaveWallet();
  lastChoice.set(null);
  become(null);
  if (wallet) await wallets.disconnect(wallet);
}

function leaveWallet() {
  connection?.stopListening?.();
  connection = null;
}

function become(next) {
  signer = next;
  listeners.forEach((listener) => listener(signer));
}

function reconnect() {
  const wallet = wallets.solanaWallets().find(({ name }) => name === lastChoice.get()?.wallet);
  // A locked wallet refuses, and the player then connects by hand.
  if (wallet && !connection) useWallet(wallet, { silent: true }).catch(() => {});
}

wallets.onWalletsChange(reconnect);
reconnect();
