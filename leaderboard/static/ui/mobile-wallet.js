// The wallet apps of an Android phone, reached through Mobile Wallet Adapter, as one Wallet Standard wallet.
//
// Solana Mobile's own Wallet Standard package draws dialogs with inline styles and fonts from another host, which
// the content security policy forbids. So this stands on their protocol library, which draws nothing.

import { fromBase64, toBase58, toBase64 } from "./bytes.js";
import { Stored } from "./storage.js";
import { WalletError, openRequest, waitForTap } from "./wallet-requests.js";

/** @typedef {import("./wallet-requests.js").WalletRequest} WalletRequest */
/** @typedef {{address: string, chains: string[]}} Account */
/** @typedef {{accounts: {address: string}[], auth_token?: string, wallet_uri_base?: string}} Authorization */
/**
 * @typedef {object} WalletApp
 * @property {(asked: object) => Promise<Authorization>} authorize
 * @property {(asked: {addresses: string[], payloads: string[]}) => Promise<{signed_payloads: string[]}>} signMessages
 */
/** @typedef {(config: {baseUri?: string}) => Promise<{wallet: Promise<WalletApp>, close(): void}>} StartScenario */

export const MOBILE_WALLET_NAME = "Wallet app";

const LIBRARY = new URL("mobile-wallet-adapter.js", import.meta.url).href;
const CHAIN = "solana:mainnet";
const SIGNATURE_BYTES = 64;
const AUTHORIZATION_FAILED = -1;

/** An `Authorization` or null. */
const stored = new Stored("mobile-wallet", 1, null);
/** @type {Set<(change: {accounts: Account[]}) => void>} */
const listeners = new Set();

/** Gives null where it cannot work: outside Android's Chrome, on plain http, or if the library does not load. */
export async function loadMobileWallet() {
  const { userAgent } = navigator;
  if (!isSecureContext || !/Android.*Chrome\//.test(userAgent) || /; wv\)|Version\//.test(userAgent)) return null;
  const library = await import(LIBRARY).catch(() => null);
  return library && standardWallet(library.startScenario);
}

/** @param {StartScenario} start */
const standardWallet = (start) => ({
  name: MOBILE_WALLET_NAME,
  features: {
    "standard:connect": {
      async connect({ silent = false } = {}) {
        if (!silent) await inSession(start, undefined, (app) => authorize(app, undefined));
        return { accounts: accounts() };
      },
    },
    "standard:disconnect": { disconnect: async () => stored.set(null) },
    "standard:events": {
      /** @type {(event: string, listener: (change: {accounts: Account[]}) => void) => () => void} */
      on(_event, listener) {
        listeners.add(listener);
        return () => listeners.delete(listener);
      },
    },
    "solana:signMessage": {
      /** @param {{account: Account, message: Uint8Array}} asked */
      signMessage: ({ account, message }) =>
        inSession(start, stored.get()?.wallet_uri_base, (app) => sign(app, account, message)),
    },
  },
});

/** @param {{address: string}} account as the protocol spells it */
const addressOf = ({ address }) => toBase58(fromBase64(address));

/** @returns {Account[]} */
function accounts() {
  /** @type {Authorization | null} */
  const authorization = stored.get();
  return authorization?.accounts.map((account) => ({ address: addressOf(account), chains: [CHAIN] })) ?? [];
}

/**
 * @param {WalletApp} app
 * @param {string | undefined} token
 * @returns {Promise<Authorization>}
 */
async function authorize(app, token) {
  const identity = { name: document.title, uri: location.origin };
  try {
    const { accounts, auth_token, wallet_uri_base } = await app.authorize({ chain: CHAIN, identity, auth_token: token });
    stored.set({ accounts: accounts.map(({ address }) => ({ address })), auth_token, wallet_uri_base });
    return stored.get();
  } catch (error) {
    if (!token || codeOf(error) !== AUTHORIZATION_FAILED) throw error;
    stored.set({ ...stored.get(), auth_token: undefined });
    return authorize(app, undefined);
  }
}

/**
 * @param {WalletApp} app
 * @param {Account} account
 * @param {Uint8Array} message
 */
async function sign(app, account, message) {
  const authorization = await authorize(app, stored.get()?.auth_token);
  const address = authorization.accounts.find((each) => addressOf(each) === account.address)?.address;
  if (!address) {
    listeners.forEach((listener) => listener({ accounts: accounts() }));
    throw new WalletError("Your wallet app now has another account.");
  }
  const { signed_payloads } = await app.signMessages({ addresses: [address], payloads: [toBase64(message)] });
  const signedMessage = fromBase64(signed_payloads[0]);
  return [{ signedMessage, signature: signedMessage.slice(-SIGNATURE_BYTES) }];
}

/**
 * Brings the wallet app to the front, and talks to it over a socket that never leaves the phone.
 * @template Answer
 * @param {StartScenario} start
 * @param {string | undefined} baseUri
 * @param {(app: WalletApp) => Promise<Answer>} work
 */
async function inSession(start, baseUri, work) {
  const request = /** @type {WalletRequest} */ (openRequest());
  await allowLoopback(request);
  if (!navigator.userActivation.isActive)
    await waitForTap(request, "Your wallet app is needed for the next step.", "Open my wallet app");
  request.signal.throwIfAborted();
  const { wallet, close } = await start({ baseUri }).catch((cause) => {
    if (codeOf(cause) !== "ERROR_WALLET_NOT_FOUND") throw cause;
    throw new WalletError("No wallet app opened. Is one installed on this phone?", { cause });
  });
  request.signal.addEventListener("abort", close);
  if (request.signal.aborted) close();
  try {
    return await work(await wallet);
  } finally {
    close();
  }
}

/**
 * Chrome asks before a site may reach an app on the same device. It must ask while the page is still in front.
 * @param {WalletRequest} request
 */
async function allowLoopback(request) {
  const name = /** @type {PermissionName} */ ("loopback-network");
  const permission = await navigator.permissions.query({ name }).catch(() => null);
  if (permission?.state === "prompt") {
    await waitForTap(request, "Your browser will ask whether this site may reach apps on this phone.", "Continue");
    // Only an attempt brings up the question. Nothing needs to answer it.
    await fetch("http://localhost", { method: "HEAD", mode: "no-cors", signal: request.signal }).catch(() => {});
  }
  if (permission?.state === "denied")
    throw new WalletError("Your browser keeps this site from reaching apps. Allow that in the site's settings.");
}

/** @param {unknown} error */
const codeOf = (error) => (error instanceof Error && "code" in error ? error.code : null);
