// The pass: what the host gives for one signature, so that a reload needs no second one.
// On a portal the keeper has it, and makes each call that needs it.

import { onSignerChange } from "./account.js";
import { postJson, relayWith } from "./api.js";
import { PASS_KEY } from "./built-in.js";
import { KeptSocket, askKeeper, isOnPortal, keptPass } from "./keeper.js";
import { requireSigner } from "./sign-in.js";
import { Stored } from "./storage.js";

/** Half of a pass's life, so that the host seldom has to refuse one. */
const RENEW_AFTER_MS = 12 * 3_600_000;

/** `{wallet, key, renewAt}` or null. */
const stored = new Stored(PASS_KEY, 1, null);

export const passKey = () => stored.get()?.key ?? null;

export const passWallet = () => stored.get()?.wallet ?? null;

export function forgetPass() {
  keep(null);
  if (isOnPortal()) askKeeper({ type: "sign out" }).catch(() => {});
}

/** A pass in a portal's storage is one that other games can read. */
export function dropOpenPass() {
  if (isOnPortal() && passKey() && passKey() !== keptPass(passWallet())) keep(null);
}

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
    keep({ ...(await newPass(signer)), renewAt: Date.now() + RENEW_AFTER_MS });
  }
  return stored.get();
}

/** @param {import("./cards.js").Signer & {guest: boolean}} signer */
async function newPass(signer) {
  const wallet = signer.address;
  if (!isOnPortal()) return postJson("/api/passes", await answerChallenge(signer));
  await askKeeper({ type: "sign in", wallet, answer: signer.guest ? undefined : await answerChallenge(signer) });
  return { wallet, key: keptPass(wallet) };
}

/** @param {import("./cards.js").Signer} signer */
export async function answerChallenge(signer) {
  const { challenge, message } = await postJson("/api/challenges", { wallet: signer.address });
  return { challenge, signature: await signer.sign(message) };
}

relayWith({
  post: (/** @type {string} */ path, /** @type {any} */ fields, /** @type {number=} */ timeoutMs) =>
    isOnPortal() && (fields.pass ?? fields.pass_key ?? fields.event?.pass) && askKeeper({ type: "post", path, fields, timeoutMs }),
  open: (/** @type {string} */ path) => (isOnPortal() ? new KeptSocket(path) : null),
});

// Whoever uses this browser after a disconnect must not sit down in the last player's name.
onSignerChange((/** @type {{address: string} | null} */ signer) => signer?.address === passWallet() || forgetPass());
