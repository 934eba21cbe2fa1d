// Small things that the screens around a match share.

import { ApiError, siteUrl } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";
import { requirePass } from "../../ui/pass.js";
import { WalletError } from "../../ui/wallet-requests.js";
import { allowSound } from "../../ui/sound.js";
import { SdkError } from "../errors.js";

const DOUBLE_TAP_MS = 500;

export const failureNotice = () => h("p", { class: "notice bad", role: "alert" });

/**
 * Writing the same text again would have a screen reader repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * What to tell a player of an error. One that was not written for them goes to the console.
 * @param {unknown} error
 */
export function inPlainWords(error) {
  if ((error instanceof ApiError || error instanceof WalletError || error instanceof SdkError) && error.message) return error.message;
  console.error(error);
  return "That did not work. Try again, or reload the page.";
}

/** The second half of a double tap would press whatever has just come under the finger. @param {Element} element */
export const shrugOffDoubleTap = (element) => element.animate({ pointerEvents: ["none", "none"] }, DOUBLE_TAP_MS);

export const ownAddress = () => location.href.split("#")[0];

/** Where a link for another person leads. A frame's own address is none to hand out. @param {import("./types.js").PageGame} game */
export const sharedAddress = (game) => (game.isolate && window === top ? ownAddress() : siteUrl(game.pagePath));

/**
 * The id of an invitation, a match or a ticket in a link, or null.
 * @param {string} argument
 */
export const idIn = (argument) => argument.toLowerCase().match(/^[0-9a-f]+/)?.[0] ?? null;

/**
 * @param {import("./types.js").PageGame} game
 * @param {boolean} waiting
 * @param {...unknown} children
 */
export const lobbyFrame = (game, waiting, ...children) =>
  h("div", { class: "stack narrow centre lobby", onclick: allowSound }, h("div", { class: "lobby-emblem" }, game.screens.emblem(waiting)), children);

/**
 * A screen for a link that leads nowhere.
 * @param {import("./types.js").PageGame} game
 * @param {string} title
 * @param {string} text
 */
export const deadEnd = (game, title, text) =>
  lobbyFrame(
    game,
    false,
    h("h1", null, title),
    h("p", { class: "muted", role: "alert" }, text),
    h("a", { class: "button primary", href: "#/" }, `Play ${game.manifest.title}`),
  );

/**
 * A button that gets a pass and then calls `act`. What goes wrong is written in `failure`.
 * @param {{kind?: string, act?: () => unknown, failure: Element}} options
 * @param {...unknown} label
 */
export function passButton({ kind = "", act, failure }, ...label) {
  async function onclick() {
    allowSound();
    button.disabled = true;
    show(failure);
    try {
      // The player may have gone to another screen while the site was slow to answer.
      if ((await requirePass()) && button.isConnected) await act?.();
    } catch (error) {
      show(failure, inPlainWords(error));
    }
    button.disabled = false;
  }
  const button = h("button", { class: `button ${kind}`, onclick }, label);
  return button;
}
