// A match before its clock starts: the question to both players, and what follows if it is called off.

import { h, show } from "../../ui/dom.js";
import { playerName } from "../../ui/player.js";
import { callBack, ring } from "../../ui/call-back.js";
import { allowSound } from "../../ui/sound.js";
import { cardWithRating } from "./clocks.js";
import { withdraw } from "./invitations.js";
import { isArranged, wayBack } from "./origins.js";
import { ratingNotice } from "./outlook.js";
import { failureNotice, lobbyFrame, passButton, say } from "./parts.js";
import { ANYONE, friendWish, rematchWish, sitDown } from "./wishes.js";

/** @typedef {import("./types.js").State} State */

const REPEAT_MS = 1000;
const MUST_STAY = "Keep this page in view until the match starts. Whoever is not here in time loses by walkover.";
const NOT_RATED = "Nothing was rated.";

/** @param {State} state */
export const hasStarted = ({ status }) => status !== "ready_check" && status !== "called_off";

export class ReadyCheck {
  element = h("div");
  #game;
  #seat;
  #send;
  #signal;
  #state;
  /** Only a tap on this very page counts: an answer that was given elsewhere may since have been taken back. */
  #answered = false;
  #ended = false;
  #lapsesAt = 0;
  #asking = new AbortController();
  #stopping = new AbortController();
  /** @type {AbortController | null} Lasts while the match waits for this page to come into view. */
  #missed = null;
  #repeating;
  #marks = [h("strong", { class: "ready-mark" }), h("strong", { class: "ready-mark" })];
  #progress = h("p", { role: "status" });
  #timeLeft = h("p", { class: "muted", role: "timer" });
  #button = h("button", { class: "button primary", onclick: () => this.#answer() }, "I'm ready");

  /**
   * @param {import("./types.js").PageGame} game
   * @param {{state: State, seat: number | null, send: import("./types.js").Send, signal: AbortSignal}} match
   */
  constructor(game, { state, seat, send, signal }) {
    this.#game = game;
    this.#state = state;
    this.#seat = seat;
    this.#send = send;
    this.#signal = signal;
    this.#repeating = setInterval(() => this.#repeat(), REPEAT_MS);
    signal.addEventListener("abort", () => this.stop());
    if (state.status !== "ready_check") return;
    show(this.element, this.#question());
    document.addEventListener("visibilitychange", () => this.#followView(), { signal: this.#stopping.signal });
    if (seat !== null) callBack("Ready to play?", this.#asking.signal);
  }

  /** @param {State} state */
  update(state) {
    const wereReady = this.#state.ready.every(Boolean);
    this.#state = state;
    if (state.status !== "ready_check") return this.#end();
    this.setTimeLeft(state);
    this.#draw();
    if (!wereReady && state.ready.every(Boolean)) this.#repeat();
  }

  /** @param {{ready_within_ms: number | null}} reading */
  setTimeLeft({ ready_within_ms }) {
    this.#lapsesAt = performance.now() + (ready_within_ms ?? 0);
    this.#drawTimeLeft();
  }

  #question() {
    const row = (/** @type {import("./types.js").Player} */ player, /** @type {number} */ seat) =>
      h("li", { class: "spread" }, cardWithRating(player, this.#state.ratings[seat]), this.#marks[seat]);
    const cancel = h("button", { class: "button", onclick: () => this.#decline() }, "Cancel");
    return lobbyFrame(
      this.#game,
      false,
      h("h1", null, this.#seat === null ? "About to start" : "Ready to play?"),
      this.#seat !== null && this.#button,
      ratingNotice(this.#game.routes, this.#state, this.#signal),
      h("div", null, this.#progress, this.#timeLeft),
      h("ul", { class: "panel stack ready-list" }, this.#state.players.map(row)),
      this.#seat !== null && [isArranged(this.#state) ? h("p", { class: "notice" }, MUST_STAY) : cancel, h("p", { class: "muted small" }, this.#game.screens.terms)],
    );
  }

  #answer() {
    if (this.#answered) return;
    allowSound();
    this.#answered = true;
    this.#asking.abort();
    this.#repeat();
    this.#draw();
  }

  /** The host starts the match only while it goes on hearing from both pages, and a hidden page is silent. */
  #repeat() {
    const { ready } = this.#state;
    const due = this.#seat !== null && (!ready[this.#seat] || ready.every(Boolean));
    if (this.#answered && due && !document.hidden) this.#send({ type: "ready" });
    if (this.#keepsThemWaiting && !this.#missed) callBack("Come back to start", (this.#missed = new AbortController()).signal);
    this.#drawTimeLeft();
  }

  get #keepsThemWaiting() {
    return this.#answered && document.hidden && this.#state.ready.every(Boolean);
  }

  #followView() {
    if (document.hidden && this.#answered) this.#send({ type: "away" });
    this.#missed?.abort();
    this.#missed = null;
    this.#repeat();
  }

  #decline() {
    const { kind, id } = this.#state.origin;
    this.#answered = false;
    this.#send({ type: "decline" });
    if (kind === "invitation" && id && this.#seat === 0) withdraw(this.#game, id);
    location.replace("#/");
  }

  #draw() {
    this.#state.ready.forEach((ready, seat) => {
      say(this.#marks[seat], ready ? "Ready" : "Not yet");
      this.#marks[seat].classList.toggle("ready", ready);
    });
    this.#button.setAttribute("aria-disabled", String(this.#answered));
    say(this.#progress, this.#progressInWords());
  }

  #drawTimeLeft() {
    say(this.#timeLeft, `${Math.max(0, Math.ceil((this.#lapsesAt - performance.now()) / 1000))} s left`);
  }

  #progressInWords() {
    const { ready, held_up } = this.#state;
    if (this.#seat === null) return "The clock starts when both players are ready.";
    if (!this.#answered) return ready[this.#seat] ? "Say so again on this page." : "No clock runs until you are both ready.";
    if (!ready[this.#seat]) return "Sending your answer…";
    return held_up ? "The verifier is away. Waiting for it…" : `Waiting for ${this.#nameOf(1 - this.#seat)}… Keep this page in view.`;
  }

  /** @param {number} seat */
  #nameOf(seat) {
    return seat === this.#seat ? "You" : playerName(this.#state.players[seat]);
  }

  stop() {
    clearInterval(this.#repeating);
    this.#stopping.abort();
    this.#missed?.abort();
    this.#asking.abort();
  }

  #end() {
    if (this.#ended) return;
    this.#ended = true;
    this.stop();
    const { kind, id } = this.#state.origin;
    const wishes = { queue: ANYONE, invitation: friendWish(id ?? ""), rematch: rematchWish(id ?? "") };
    const again = this.#seat === null ? undefined : wishes[/** @type {keyof typeof wishes} */ (kind)];
    if (hasStarted(this.#state)) {
      if (this.#seat !== null && document.hidden) ring("Your match has started", this.#signal);
    } else if (again && this.#answered && this.#state.declined_by !== this.#seat && !this.#keepsThemWaiting) sitDown(this.#game, again, this.#whyOff());
    // The two may try again, and a watcher hears of that at the last result.
    else if (this.#seat === null && kind === "rematch") location.replace(`#/match/${id}`);
    else show(this.element, this.#calledOff(again));
  }

  #whyOff() {
    const { ready, declined_by, held_up } = this.#state;
    const late = this.#seat !== null && !ready[this.#seat] ? this.#seat : ready.indexOf(false);
    if (declined_by !== null && isArranged(this.#state)) return `It was called off. ${NOT_RATED}`;
    if (declined_by !== null) return `${this.#nameOf(declined_by)} cancelled. ${NOT_RATED}`;
    if (late === this.#seat && this.#answered) return `Your answer did not reach the site in time. ${NOT_RATED}`;
    if (this.#keepsThemWaiting) return `This page was not in view. ${NOT_RATED}`;
    if (late >= 0) return `${this.#nameOf(late)} did not answer in time. ${NOT_RATED}`;
    return `${held_up ? "The verifier was away" : "The site did not hear from both pages in time"}. ${NOT_RATED}`;
  }

  /** In a tournament, whoever is to blame loses. Gives null for any other match. */
  #walkover() {
    const { absent } = this.#state;
    if (!isArranged(this.#state) || !absent?.some(Boolean)) return null;
    if (absent.every(Boolean)) return ["Both lose by walkover", `Neither player was here in time. ${NOT_RATED}`];
    const [winner, loser] = absent[0] ? [1, 0] : [0, 1];
    const why = `${this.#nameOf(loser)} ${loser === this.#seat ? "were" : "was"} not here in time. ${NOT_RATED}`;
    if (this.#seat === null) return [`${this.#nameOf(winner)} wins by walkover`, why];
    return [`You ${winner === this.#seat ? "win" : "lose"} by walkover`, why];
  }

  /** @param {import("./wishes.js").Wish | undefined} again */
  #calledOff(again) {
    const failure = failureNotice();
    const [heading, why] = this.#walkover() ?? ["The match did not start", this.#whyOff()];
    const label = { queue: "Find an opponent", rematch: "Rematch" }[this.#state.origin.kind] ?? "Back to the invitation";
    return lobbyFrame(
      this.#game,
      false,
      h("h1", null, heading),
      h("p", { class: "muted", role: "status" }, why),
      again && passButton({ kind: "primary", failure, act: () => sitDown(this.#game, again) }, label),
      failure,
      wayBack(this.#state) ?? h("a", { class: "button", href: "#/" }, "Leave"),
    );
  }
}
