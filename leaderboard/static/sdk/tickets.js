// Draws a ticket, and saves it as a round that has its whole clock ahead of it.
//
// The verifier times a round from its ticket, so the time that a ticket spends on its way comes out of the seal's
// window. One that has used too much of it is dropped for a fresh one.

import { ApiError, postJson } from "../ui/api.js";
import { h } from "../ui/dom.js";
import { forgetPass, requirePass } from "../ui/pass.js";
import { openSheet } from "../ui/sheet.js";
import { requireSigner } from "../ui/sign-in.js";
import { Stored } from "../ui/storage.js";
import { SdkError, forPlayer, isPassing } from "./errors.js";
import { timeoutMs } from "./retries.js";
import { SavedRound } from "../ui/saved-rounds.js";

/** @typedef {import("./types.js").SoloGame} SoloGame */

const SHOW_WAITING_AFTER_MS = 400;
const FRESH_MS = 2000;
const SHORTEST_COUNTDOWN_MS = 1000;
/** A round that starts later than this after its ticket cannot end inside the seal's window. */
const LONGEST_LEAD_MS = 9500;

/** `{event, wallet, id}` of the last try that was asked for and never came. Asking again costs no second one. */
const openAttempt = new Stored("event-attempt", 1, null);

/**
 * Gives the saved round, and its time now.
 * @param {SoloGame} rules @param {import("./types.js").Options} options @param {string | null | undefined} event
 */
export async function drawTicket(rules, options, event) {
  try {
    const asked = await whoAsks(event);
    const draw = () => whileWaiting(askForTicket(rules, { options, ...asked }));
    let drawn = await draw().catch(async (error) => {
      if (!event || error.status !== 401) throw error;
      forgetPass();
      Object.assign(asked, await whoAsks(event));
      return draw();
    });
    // An event's tries are counted, so its ticket is never dropped.
    if (rules.manifest.real_time && drawn.ageMs > FRESH_MS && !event) drawn = await draw();
    return save(rules, drawn, event);
  } catch (error) {
    // The event has answered this attempt, so asking under its name again would get the same refusal.
    if (event && error instanceof ApiError && !isPassing(error)) openAttempt.set(null);
    throw forPlayer(error, "That round cannot be started. Reload the page, and try again.");
  }
}

/** @param {string | null | undefined} event */
async function whoAsks(event) {
  const player = await (event ? requirePass() : requireSigner());
  if (!player) throw new SdkError("cancelled", "Sign in to play a ranked round.");
  if (!event) return { wallet: player.address };
  const { wallet, key } = player;
  const open = openAttempt.get();
  const id =
    open?.event === event && open.wallet === wallet
      ? open.id
      : crypto.getRandomValues(new Uint32Array(4)).join("");
  openAttempt.set({ event, wallet, id });
  return { wallet, event: { id: event, pass: key, attempt: id } };
}

/** `ageMs` is the most that the ticket's age can be. @param {SoloGame} rules @param {object} body */
async function askForTicket({ routes, manifest }, body) {
  const askedAt = performance.now();
  const issued = await postJson(`${routes}/tickets`, body);
  let bornAt = askedAt - issued.elapsed_ms;
  if (manifest.real_time && performance.now() - bornAt > FRESH_MS) {
    // It may be the request that was slow, and not the answer.
    const checkedAt = performance.now();
    const report = { ticket: issued.ticket, moves: [] };
    const answer = await postJson(`${routes}/reports`, report, timeoutMs(0, 0)).catch(() => null);
    bornAt = Math.max(bornAt, checkedAt - (answer?.elapsed_ms ?? Infinity));
  }
  return { issued, ageMs: performance.now() - bornAt };
}

/** @template T @param {Promise<T>} work @returns {Promise<T>} */
export function whileWaiting(work) {
  return new Promise((resolve, reject) => {
    /** @type {ReturnType<typeof openSheet> | undefined} */
    let sheet;
    const timer = setTimeout(() => {
      const cancel = h("button", { class: "button", onclick: () => sheet?.close() }, "Cancel");
      const waiting = h("p", { role: "status" }, "Waiting for the leaderboard…");
      sheet = openSheet("Starting your round", waiting, cancel);
      sheet.closed.then(() => reject(new SdkError("cancelled", "The round was not started.")));
    }, SHOW_WAITING_AFTER_MS);
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      sheet?.close();
    });
  });
}

/** @param {SoloGame} rules @param {{issued: any, ageMs: number}} drawn @param {string | null | undefined} event */
function save({ manifest }, { issued, ageMs }, event) {
  const leadMs = leadOf(manifest, issued.countdown_ms, ageMs);
  // A hidden game's clock is the verifier's, so there the middle of what is known is the best guess.
  const elapsedMs = manifest.hidden ? (issued.elapsed_ms + ageMs) / 2 : ageMs - leadMs;
  if (manifest.real_time && elapsedMs > (manifest.hidden ? FRESH_MS : 0) && !event) {
    throw new SdkError(
      "unreachable",
      "The connection is too slow for a ranked round just now. Practice still works.",
    );
  }
  const saved = SavedRound.of(issued.ticket_id);
  const head = {
    id: issued.ticket_id,
    game: manifest.name,
    ticket: issued.ticket,
    template: issued.message_template,
    wallet: issued.wallet,
    setup: issued.setup,
    event: event ?? undefined,
    startsAt: Math.round(Date.now() - elapsedMs),
    leadMs,
    lifeMs: issued.expires_at - issued.issued_at - leadMs,
  };
  if (!saved.head) saved.create(head, []);
  if (event) openAttempt.set(null);
  return { saved, elapsedMs };
}

/** How long after its ticket a round starts. @param {SoloGame["manifest"]} manifest @param {number} countdownMs @param {number} ageMs */
function leadOf({ hidden, real_time }, countdownMs, ageMs) {
  if (hidden) return 0;
  if (!real_time) return ageMs;
  const wantedMs = Math.max(Math.min(ageMs, FRESH_MS) + countdownMs, ageMs + SHORTEST_COUNTDOWN_MS);
  return Math.min(wantedMs, LONGEST_LEAD_MS);
}
