// The wallets in this browser, found and used through the Wallet Standard.

import { concat, toHex, utf8 } from "./bytes.js";

const CONNECT = "standard:connect";
const DISCONNECT = "standard:disconnect";
const EVENTS = "standard:events";
const SIGN_MESSAGE = "solana:signMessage";
const ONE_SIGNATURE = 1;

const registered = new Set();
const listeners = new Set();

export const solanaWallets = () =>
  [...registered].filter((wallet) => wallet.features[CONNECT] && wallet.features[SIGN_MESSAGE]);

/** An extension may register at any time. Gives a function that stops the listening. */
export function onWalletsChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** With `silent`, a wallet gives only an account that its owner has already allowed, and asks nothing. */
export async function connect(wallet, { silent }) {
  const { accounts } = await wallet.features[CONNECT].connect(silent ? { silent } : undefined);
  return walletSigner(wallet, accounts);
}

export const disconnect = (wallet) => wallet.features[DISCONNECT]?.disconnect();

/** Calls back with the new signer, or with null, when the wallet's account changes. */
export function onAccountChange(wallet, listener) {
  return wallet.features[EVENTS]?.on("change", ({ accounts }) => {
    if (accounts) listener(walletSigner(wallet, accounts));
  });
}

function walletSigner(wallet, accounts) {
  // A wallet for several chains lists the accounts of all of them.
  const account = accounts.find(
    ({ chains }) => !chains?.length || chains.some((id) => id.startsWith("solana:")),
  );
  if (!account) return null;
  const sign = (text) => signWith(wallet, account, utf8(text));
  return { address: account.address, guest: false, name: wallet.name, sign, introduce: async () => {} };
}

async function signWith(wallet, account, message) {
  let signature, signedMessage;
  try {
    [{ signature, signedMessage }] = await wallet.features[SIGN_MESSAGE].signMessage({ account, message });
  } catch (cause) {
    throw new Error(`${wallet.name} did not sign.`, { cause });
  }
  // A hardware wallet signs the message inside a header. The envelope shows the verifier which.
  const wrapped = signedMessage && toHex(signedMessage) !== toHex(message);
  return toHex(wrapped ? concat([ONE_SIGNATURE], signature, signedMessage) : signature);
}

function register(...wallets) {
  const announce = () => listeners.forEach((listener) => listener());
  wallets.forEach((wallet) => registered.add(wallet));
  announce();
  return () => {
    wallets.forEach((wallet) => registered.delete(wallet));
    announce();
  };
}

// Whichever of the page and a wallet loads second tells the other.
const registry = Object.freeze({ register });
addEventListener("wallet-standard:register-wallet", (event) => event.detail(registry));
dispatchEvent(new CustomEvent("wallet-standard:app-ready", { detail: registry }));
