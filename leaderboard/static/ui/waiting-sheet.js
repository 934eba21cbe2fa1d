// The sheet that covers the page while a wallet is being asked. Closing it cancels the request.

import { h } from "./dom.js";
import { openSheet } from "./sheet.js";
import { onRequestChange } from "./wallet-requests.js";

/** @typedef {import("./wallet-requests.js").WalletRequest} WalletRequest */

const DOUBLE_TAP_MS = 400;
const ADVICE = {
  connect: "Allow this site in your wallet. It learns your address, and nothing else.",
  sign: "Sign the message in your wallet. It is no transaction, and it is free.",
};

let showing = false;

export function showWalletRequests() {
  if (showing) return;
  showing = true;
  /** @type {ReturnType<typeof openSheet> | null} */
  let sheet = null;
  onRequestChange((request) => {
    if (request) {
      sheet ??= openFor(request);
      sheet.fill(contents(request));
    } else {
      sheet?.close();
      sheet = null;
    }
  });
}

/** @param {WalletRequest} request */
function openFor(request) {
  const sheet = openSheet(`Waiting for ${request.walletName}`);
  sheet.closed.then(request.cancel);
  // The second half of a double tap lands on whatever the first half opened, and must not cancel.
  sheet.element.onclick = null;
  sheet.element.animate({ pointerEvents: ["none", "none"] }, DOUBLE_TAP_MS);
  return sheet;
}

/** @param {WalletRequest} request */
function contents({ purpose, tap, cancel }) {
  return [
    h("p", { role: "status" }, tap?.text ?? ADVICE[purpose]),
    tap
      ? h("button", { class: "button primary", onclick: tap.proceed }, tap.label)
      : h("p", { class: "muted small" }, "If your wallet shows nothing, cancel and try again."),
    h("button", { class: "button", onclick: cancel }, "Cancel"),
  ];
}
