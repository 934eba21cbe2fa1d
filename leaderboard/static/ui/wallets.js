// The wallets in this browser, found and used through the Wallet Standard.

import { concat, toHex, utf8 } from "./bytes.js";
import { loadMobileWallet } from "./mobile-wallet.js";
import { askWallet } from "./wallet-requests.js";

const CONNECT = "standard:connect";
const DISCONNECT = "standard:disconnect";
const EVENTS = "standard:events";
const SIGN_MESSAGE = "solana:signMessage";
const ONE_SIGNATURE = 1;
const OFFCHAIN_HEADER = toHex(concat([0xff], utf8("solana offchain")));

const registered = new Set();
const listeners = new Set();

export const solanaWallets = () =>
  [...registered].filter((wallet) => wallet.features[CONNECT] && wallet.features[SIGN_MESSAGE]);

/** Calls back with the wallets that came or went, which may be at any time. Gives a function that stops the listening. */
export function onWalletsChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const connect = (wallet) =>
  askWallet({ walletName: wallet.name, purpose: "connect", subject: wallet.name }, () => signerOf(wallet));

/** The wallet gives only an account that its owner has already allowed, and asks nothing. */
export const reconnect = (wallet) => signerOf(wallet, { silent: true });

async function signerOf(wallet, options) {
  const { accounts } = await wallet.features[CONNECT].connect(options);
  return walletSigner(wallet, accounts);
}

/** The page has let go of the account already, so it does not matter what the wallet answers. */
export const disconnect = (wallet) =>
  Promise.resolve()
    .then(() => wallet.features[DISCONNECT]?.disconnect())
    .catch(() => {});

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
  const sign = (text) =>
    askWallet({ walletName: wallet.name, purpose: "sign", subject: `${account.address} ${text}` }, () =>
      signWith(wallet, account, utf8(text)),
    );
  return { address: account.address, guest: false, name: wallet.name, sign, introduce: async () => {} };
}

async function signWith(wallet, account, message) {
  const [answer] = await wallet.features[SIGN_MESSAGE].signMessage({ account, message });
  const [signature, signed] = [toHex(answer.signature), toHex(answer.signedMessage ?? [])];
  if (!signed.startsWith(OFFCHAIN_HEADER)) return signature;
  // A hardware wallet signs the message inside a header. The envelope shows the verifier which.
  // Mobile Wallet Adapter's `signedMessage` ends with the signature, which is no part of what was signed.
  return toHex([ONE_SIGNATURE]) + signature + (signed.endsWith(signature) ? signed.slice(0, -signature.length) : signed);
}

function register(...wallets) {
  const announce = () => listeners.forEach((listener) => listener(wallets));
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
loadMobileWallet().then((wallet) => wallet && register(wallet));
