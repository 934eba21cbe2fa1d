// What a game's page knows of the event that it is opened for.

import { currentSigner } from "../ui/account.js";
import { getJson } from "../ui/api.js";
import { h } from "../ui/dom.js";
import { openSheet } from "../ui/sheet.js";
import { SdkError, forPlayer } from "./errors.js";
import { holdTaps } from "./taps.js";

/**
 * As much of an event as a game's page shows.
 * @typedef {object} EventFacts
 * @property {string} title
 * @property {"coming" | "running" | "closing" | "finished" | "cancelled"} phase
 * @property {import("./index.js").Options} options
 * @property {number} tries
 * @property {{ticket_id: string, score: number} | null} to_beat
 * @property {{score: number} | null} leader
 * @property {{tries_left: number, removed: boolean, best: {score: number} | null} | null} you
 */

/** With the current player's part in it. @param {string} id @returns {Promise<EventFacts>} */
export function readEvent(id) {
  const wallet = currentSigner()?.address;
  return getJson(`/api/events/${encodeURIComponent(id)}?${new URLSearchParams(wallet ? { wallet } : {})}`).catch((error) => {
    throw forPlayer(error, "The event could not be loaded.");
  });
}

/** Rejects unless the player wants another try though a round is not posted yet. @returns {Promise<void>} */
export function confirmAnotherTry() {
  return new Promise((resolve, reject) => {
    const sheet = openSheet(
      "Spend a try now?",
      h("p", { class: "muted" }, "You have a round that is not posted yet. It does not count until it is."),
      h("button", { class: "button primary", onclick: () => sheet.close() }, "Not yet"),
      h("button", { class: "button", onclick: () => (resolve(), sheet.close()) }, "Spend a try"),
    );
    holdTaps(sheet.element.firstChild);
    sheet.closed.then(() => reject(new SdkError("cancelled", "No try was spent.")));
  });
}
