// The pass: what the host gives for one signature, so that a reload needs no second one.

import { onSignerChange } from "./account.js";
import { postJson } from "./api.js";
import { PASS_KEY } from "./built-in.js";
import { requireSigner } from "./sign-in.js";
import { Stored } from "./storage.js";

/** Half of a pass's life, so that the host seldom has to refuse one. */
const RENEW_AFTER_MS = 12 * 3_600_000;

/** `{wallet, key, renewAt}` or null. */
const stored = new Stored(PASS_KEY, 1, null);

export const passKey = () => stored.get()?.key ?? null;

export const passWallet = () => stored.get()?.wallet ?? null;

export const forgetPass = () => keep(null);

const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));
stored.onChange(announce);

/**
 * Calls back when the pass may have changed, in this tab or another. Gives a function that stops it.
 * @param {() => void} listener
 */
export function onPassChange(listener) {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

/** @param {object | null} pass */
function keep(pass) {
  stored.set(pass);
  announce();
}

/** Gives the pass of the current signer, asking for what is missing, or null where the player backs out. */
export async function requirePass() {
  const signer = await requireSigner();
  if (!signer) return null;
  if (passWallet() !== signer.address || stored.get().renewAt < Date.now()) {
    const { challenge, message } = await postJson("/api/challenges", { wallet: signer.address });
    const pass = await postJson("/api/passes", { challenge, signature: await signer.sign(message) });
    keep({ ...pass, renewAt: Date.now() + RENEW_AFTER_MS });
  }
  return stored.get();
}

// Whoever uses this browser after a disconnect must not sit down in the last player's name.
onSignerChange((/** @type {{address: string} | null} */ signer) => signer?.address === passWallet() || forgetPass());
