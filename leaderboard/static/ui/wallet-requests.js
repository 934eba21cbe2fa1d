// The one request that a wallet has open. A wallet may never answer, so each can be cancelled.

/**
 * @typedef {object} WalletRequest
 * @property {string} walletName
 * @property {"connect" | "sign"} purpose
 * @property {AbortSignal} signal Aborts when the request is cancelled.
 * @property {() => void} cancel
 * @property {{text: string, label: string, proceed: () => void} | null} tap What waits for the player's tap.
 */

/** Its message is fit to show. */
export class WalletError extends Error {}

/** @type {Set<(request: WalletRequest | null) => void>} */
const listeners = new Set();

/** @type {{request: WalletRequest, subject: string, answer: Promise<any>} | null} */
let open = null;

export const openRequest = () => open?.request ?? null;

/**
 * Calls back as a request opens or changes, and with null as it ends. Gives a function that stops it.
 * @param {(request: WalletRequest | null) => void} listener
 */
export function onRequestChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Runs `work`, unless the same `subject` is being asked already: both callers then get that one answer.
 * An answer that comes after a cancel is dropped. It throws only a WalletError.
 * @template Answer
 * @param {{walletName: string, purpose: "connect" | "sign", subject: string}} asked
 * @param {() => Promise<Answer>} work
 * @returns {Promise<Answer>}
 */
export async function askWallet({ walletName, purpose, subject }, work) {
  if (open?.subject === subject) return open.answer;
  if (open) throw new WalletError(`${open.request.walletName} has another request open. Answer that first.`);
  const controller = new AbortController();
  const { signal } = controller;
  const cancel = () => controller.abort(new WalletError(`The request to ${walletName} was cancelled.`));
  const answer = new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    Promise.resolve().then(work).then(resolve, reject);
  })
    .catch((cause) => {
      throw cause instanceof WalletError ? cause : new WalletError(`${walletName} did not ${purpose}.`, { cause });
    })
    .finally(() => {
      open = null;
      announce();
    });
  open = { request: { walletName, purpose, signal, cancel, tap: null }, subject, answer };
  announce();
  return answer;
}

/**
 * Waits until the player taps a button, for what a browser allows only just after a tap.
 * @param {WalletRequest} request
 * @param {string} text
 * @param {string} label
 * @returns {Promise<void>}
 */
export function waitForTap(request, text, label) {
  return new Promise((resolve) => {
    function proceed() {
      request.tap = null;
      announce();
      resolve();
    }
    request.tap = { text, label, proceed };
    announce();
  });
}

const announce = () => listeners.forEach((listener) => listener(openRequest()));
