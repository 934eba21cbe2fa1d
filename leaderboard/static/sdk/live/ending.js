// What follows the result of a live match: its signing, the verifier's word on it, and the ways onward.

import { scoreMessage } from "../../../rules/messages.js";
import { details } from "../../ui/details.js";
import { h, show } from "../../ui/dom.js";
import { site } from "../../ui/site.js";
import { ladderNewsOf } from "./ladder-news.js";
import { wayBack } from "./origins.js";
import { scoreAt } from "./outcome.js";
import { failureNotice, inPlainWords, say } from "./parts.js";
import { rematchOffer } from "./rematch.js";
import { shareMatch } from "./result.js";
import { signAs, signerOf } from "./signing.js";
import { unratedNote, verifiedNote } from "./wording.js";

/** @typedef {import("./live-match.js").LiveMatch} LiveMatch */

/** @type {Record<string, string>} */
const TONES = { signing: "", verified: "good", unrecorded: "bad" };

/** @param {LiveMatch} match */
const isUnsigned = ({ seat, hosted }) => seat !== null && hosted.status === "signing" && !hosted.signed[seat];

/** @param {LiveMatch} match */
const awaitsSignature = (match) => isUnsigned(match) && !match.hasSigned;

/** @param {LiveMatch} match */
export function ending(match) {
  const [note, failure] = [h("p", { role: "status" }), failureNotice()];
  const signButton = h("button", { class: "button primary", onclick: sign }, "Sign the result");
  const replay = h("a", { class: "button slim" }, "Replay");
  const rematch = rematchOffer(match.meeting, match.signal);
  const isPlayer = match.seat !== null;
  const leave = wayBack(match.hosted) ?? h("a", { class: "button slim", href: "#/" }, isPlayer ? "New opponent" : "Play");
  const share = shareMatch(match, () => (match.hosted.status === "verified" ? replay.hash : ""));
  const onwards = h("div", { class: "stack tight" }, rematch, h("div", { class: "row fill" }, leave, share, replay));
  const signatures = h("p", { class: "muted small" });
  const more = details(signatures);
  let asking = false;

  async function sign() {
    const { ticket, moves, outcome } = match.hosted;
    if (asking || !ticket || !outcome || match.seat === null) return;
    asking = true;
    show(failure);
    try {
      const message = scoreMessage({ template: ticket.message_template, ticket: ticket.text, moves, score: scoreAt(outcome, match.seat) });
      const signature = await signAs(match.players[match.seat], message);
      if (signature) match.sign(ticket.id, signature);
    } catch (error) {
      show(failure, inPlainWords(error));
    }
    asking = false;
    draw();
  }

  function draw() {
    const [{ status, ticket }, awaits] = [match.hosted, awaitsSignature(match)];
    if (match.signatureRefused && !asking && !failure.textContent) show(failure, "The signature was not taken. Try again.");
    note.className = `notice small ${TONES[status]}`;
    say(note, progress(match));
    if (!awaits && signButton.matches(":focus")) signButton.closest("section").focus({ preventScroll: true });
    signButton.hidden = failure.hidden = !awaits;
    onwards.hidden = awaits;
    more.hidden = status !== "verified";
    // It keeps its place, so that the buttons beside it stay where they are.
    replay.style.visibility = more.hidden ? "hidden" : "";
    say(signatures, more.hidden ? "" : verifiedNote(match.hosted.witnessed));
    replay.href = `#/replay/${ticket?.id}`;
  }

  match.onChange(() => {
    draw();
    // A guest key has no window of its own to ask in.
    if (awaitsSignature(match) && signerOf(match.players[match.seat ?? 0])?.guest && !failure.textContent) sign();
  });
  return [signButton, failure, onwards, ladderNewsOf(match), note, more];
}

/** @param {LiveMatch} match */
function progress(match) {
  const { status, signed, held_up, renewed } = match.hosted;
  if (status === "verified") return `Verified. ${match.recorded ? unratedNote(match.recorded) : ""}`.trim();
  if (status === "unrecorded") return `This match ${signed.some(Boolean) ? "could not be verified" : "was not signed in time"}, so it is not on the ladder.`;
  if (awaitsSignature(match) && renewed) return "The time for the first signatures ran out. Sign now, and it is still recorded.";
  if (awaitsSignature(match)) return `Sign to record this result.${site.wallets ? " It is free, and no transaction." : ""}`;
  if (isUnsigned(match)) return "Sending your signature… Keep this page open.";
  if (held_up) return "Waiting for the verifier. The result is saved, and is posted as soon as it can be.";
  if (renewed) return "The result is saved. It is verified within ten minutes of being signed.";
  if (signed.every(Boolean)) return "Both have signed. Asking the verifier…";
  if (signed.some(Boolean)) return "One player has signed. The result is posted in half a minute, with or without the other.";
  return "Waiting for the players to sign.";
}
