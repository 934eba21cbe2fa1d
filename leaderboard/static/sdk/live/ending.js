// The end screen of a live match: the result, its signing, and the verifier's word on it.

import { scoreMessage } from "../../../rules/messages.js";
import { currentSigner } from "../../ui/account.js";
import { getJson } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";
import { shortAddress } from "../../ui/player.js";
import { chooseSigner } from "../../ui/sign-in.js";
import { wayBack } from "./origins.js";
import { scoreAt } from "./outcome.js";
import { failureNotice, inPlainWords, say } from "./parts.js";
import { rematchOffer } from "./rematch.js";
import { verifiedNote } from "./wording.js";

/** @typedef {import("./types.js").EndedState} EndedState */

/** @type {Record<string, string>} */
const TONES = { signing: "", verified: "good", unrecorded: "bad" };
const SIGNATURE_REFUSALS = ["bad_signature", "bad_message", "too_large"];

export class Ending {
  #summary = h("div", { class: "stack" });
  #note = h("p", { role: "status" });
  #signButton = h("button", { class: "button primary", onclick: () => this.#sign() }, "Sign the result");
  #failure = failureNotice();
  #replay = h("a", { class: "button" }, "Replay");
  #onwards = h("div", { class: "stack tight" });
  element = h(
    "section",
    { class: "stack ending", "aria-label": "Result", tabindex: -1 },
    this.#summary,
    this.#note,
    h("div", { class: "stack actions" }, this.#signButton, this.#failure, this.#onwards),
  );
  #match;
  #send;
  #summarise;
  #state;
  /** @type {import("./types.js").Result | null} */
  #result = null;
  #asking = false;
  /** @type {{ticket: string, signature: unknown} | null} It is sent again until the host shows that it has arrived. */
  #given = null;

  /**
   * @param {import("./types.js").OpenMatch} match
   * @param {EndedState} state
   * @param {(signature: unknown) => void} send
   * @param {(ended: import("./types.js").Ended) => unknown} summarise Gives the headline and the table.
   */
  constructor(match, state, send, summarise) {
    this.#match = match;
    this.#state = state;
    this.#send = send;
    this.#summarise = summarise;
    const rematch = rematchOffer(match);
    const leave = wayBack(state) ?? h("a", { class: rematch ? "button" : "button primary", href: "#/" }, rematch ? "New opponent" : "Play");
    show(this.#onwards, rematch, h("div", { class: "row fill" }, leave, this.#replay));
  }

  /** @param {EndedState} state */
  update(state) {
    this.#state = state;
    this.#draw();
    this.#sendSignature();
    if (state.status === "verified") this.#loadRatings();
    // A guest key has no window of its own to ask in.
    else if (this.#awaitsSignature && this.#ownSigner?.guest && !this.#failure.textContent) this.#sign();
  }

  /** @param {string} reason It may be that of a last move. */
  refused(reason) {
    if (!SIGNATURE_REFUSALS.includes(reason)) return;
    this.#given = null;
    show(this.#failure, "The signature was not taken. Try again.");
    this.#draw();
  }

  get #unsigned() {
    const { seat } = this.#match;
    return seat !== null && this.#state.status === "signing" && !this.#state.signed[seat];
  }

  get #awaitsSignature() {
    return this.#unsigned && this.#given?.ticket !== this.#state.ticket.id;
  }

  get #ownWallet() {
    return this.#match.seat === null ? null : this.#state.players[this.#match.seat].wallet;
  }

  get #ownSigner() {
    return currentSigner()?.address === this.#ownWallet ? currentSigner() : null;
  }

  async #sign() {
    if (this.#asking) return;
    this.#asking = true;
    show(this.#failure);
    try {
      const chosen = this.#ownSigner || (await chooseSigner());
      if (this.#ownSigner) await this.#signWith(this.#ownSigner);
      else if (chosen) show(this.#failure, `Connect ${shortAddress(this.#ownWallet)}, which played.`);
    } catch (error) {
      show(this.#failure, inPlainWords(error));
    }
    this.#asking = false;
    this.#draw();
  }

  /** @param {{sign(message: string): Promise<unknown>}} signer */
  async #signWith(signer) {
    const { ticket, moves, outcome } = this.#state;
    const score = scoreAt(outcome, this.#match.seat ?? 0);
    const message = scoreMessage({ template: ticket.message_template, ticket: ticket.text, moves, score });
    this.#given = { ticket: ticket.id, signature: await signer.sign(message) };
    this.#sendSignature();
  }

  #sendSignature() {
    const given = this.#given;
    if (given && this.#unsigned && given.ticket === this.#state.ticket.id) this.#send(given.signature);
  }

  async #loadRatings() {
    this.#result = await getJson(`${this.#match.game.routes}/results/${this.#state.ticket.id}`).catch(() => null);
    this.#draw();
  }

  #draw() {
    const { outcome, players, moves, status, ticket } = this.#state;
    show(this.#summary, this.#summarise({ outcome, players, moves, result: this.#result }));
    this.#note.className = `notice ${TONES[status]}`;
    say(this.#note, this.#progress());
    if (!this.#awaitsSignature && document.activeElement === this.#signButton) this.element.focus({ preventScroll: true });
    this.#signButton.hidden = this.#failure.hidden = !this.#awaitsSignature;
    this.#onwards.hidden = this.#awaitsSignature;
    this.#replay.hidden = status !== "verified";
    this.#replay.href = `#/replay/${ticket.id}`;
  }

  #progress() {
    const { status, signed, held_up, renewed, witnessed } = this.#state;
    if (status === "verified") return verifiedNote(witnessed);
    if (status === "unrecorded") return `This match ${signed.some(Boolean) ? "could not be verified" : "was not signed in time"}, so it is not on the ladder.`;
    if (this.#awaitsSignature && renewed) return "The time for the first signatures ran out. Sign now, and it still counts.";
    if (this.#awaitsSignature) return "Sign to put this on the ladder. It is free, and no transaction.";
    if (this.#unsigned) return "Sending your signature… Keep this page open.";
    if (held_up) return "Waiting for the verifier. The result is saved, and is posted as soon as it can be.";
    if (renewed) return "The result is saved. It goes on the ladder within ten minutes of being signed.";
    if (signed.every(Boolean)) return "Both have signed. Asking the verifier…";
    if (signed.some(Boolean))
      return "One player has signed. The result counts in half a minute, with or without the other.";
    return "Waiting for the players to sign.";
  }
}
