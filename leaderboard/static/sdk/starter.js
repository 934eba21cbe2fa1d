// The buttons that start a round, with the choice of options and the way back to rounds that are not posted yet.

import { siteUrl } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { wordPicker } from "../ui/word-picker.js";
import { SdkError } from "./errors.js";
import { EventCard } from "./event-card.js";
import { chooseOptions, chosenOptions } from "./options.js";
import { holdTaps, holdTapsBeside } from "./taps.js";
import { timeLeft } from "./wording.js";

/** @typedef {import("./index.js").Game} Game */
/** @typedef {import("./index.js").Round} Round */

export class Starter {
  #game;
  #onRound;
  #how;
  /** The round that the page shows beside these buttons. @type {Round | null} */
  #beside = null;
  #opens = 0;
  /** @type {Map<Round, HTMLElement>} */
  #links = new Map();
  #failure = h("p", { class: "notice bad", role: "alert" });
  #pending = h("div", { class: "stack tight" });
  #pickers = h("div", { class: "stack tight" });
  #ranked;
  #practise;
  #controls;
  /** @type {EventCard | null} */
  #card = null;

  /** @param {Game} game @param {(round: Round) => void} onRound @param {import("./index.js").StarterSettings} how */
  constructor(game, onRound, how) {
    const { event = null, options, beside, signal } = how;
    this.#game = game;
    this.#onRound = onRound;
    this.#how = how;
    this.#ranked = h(
      "button",
      { class: "button primary", onclick: () => this.#start(() => this.#startRanked(event)) },
      icon("play"),
      event ? "Play for the event" : "Play ranked",
    );
    this.#practise = () => game.practice(this.options, { event });
    const practice = h("button", { class: "button", onclick: () => this.#start(this.#practise) }, "Practice");
    if (event) this.#card = new EventCard(event, game.format, (canPlay) => this.#onEventChange(canPlay), signal);
    this.#controls = h(
      "div",
      { class: "stack tight" },
      this.#pending,
      !event && !options && this.#pickers,
      h("div", { class: "row fill starters" }, practice, !game.manifest.archived && this.#ranked),
      game.manifest.archived && h("p", { class: "muted small centre" }, "This game is archived, and takes no more ranked rounds."),
      event && h("p", { class: "muted small centre" }, "A try is spent as it starts, even if you leave it."),
    );
    const toEvent =
      event && !beside && h("a", { class: "quiet-link", href: siteUrl(`/games#/event/${encodeURIComponent(event)}`) }, "The event and its table");
    this.element = h("div", { class: "stack tight" }, this.#failure, this.#card?.element, this.#controls, toEvent);
    this.#showPickers();
    if (beside) this.standBeside(beside);
    if (options) return;
    const stop = game.onChange((round) => this.#list(round));
    signal?.addEventListener("abort", stop);
  }

  get options() {
    return this.#how.options ?? chosenOptions(this.#game.manifest);
  }

  /**
   * Gives the round, or null if it failed or was overtaken. Of two that are asked for at once, a ranked one wins,
   * or else the later.
   * @param {() => Promise<Round | null>} begin
   */
  async open(begin) {
    const thisOpen = ++this.#opens;
    show(this.#failure);
    const round = await begin().catch((error) => {
      if (!(error instanceof SdkError)) reportError(error);
      if (error.reason !== "cancelled") show(this.#failure, error.message);
      return null;
    });
    const isOvertaken = thisOpen !== this.#opens || this.#beside?.status.stage === "playing";
    if (!this.#how.signal?.aborted && (!isOvertaken || round?.kind === "ranked")) return round;
    round?.leave();
    return null;
  }

  /** The buttons hide while a ranked round runs, and stand back while it waits to be posted. @param {Round} round */
  standBeside(round) {
    this.#beside = round;
    const again = round.kind === "ranked" ? () => this.#startRanked(round.event) : this.#practise;
    if (round.kind === "practice" || !this.#game.manifest.archived) Object.assign(round, { playAgain: () => this.#start(again) });
    if (!this.#how.options) {
      this.#game.pending().forEach((each) => this.#list(each));
      if (Object.entries(this.options).some(([name, word]) => round.options[name] !== word)) {
        chooseOptions(this.#game.manifest, round.options);
        this.#showPickers();
      }
    }
    holdTapsBeside(this.element, round);
    let before = "";
    round.onChange(({ status: { stage } }) => {
      if (stage === before) return;
      before = stage;
      if (["playing", "posted", "lost"].includes(stage)) this.#card?.load();
      this.#controls.hidden = stage === "playing";
      this.#ranked.classList.toggle("primary", !["checking", "ready", "posting"].includes(stage));
    });
  }

  /** @param {boolean} canPlay */
  #onEventChange(canPlay) {
    this.#ranked.disabled = !canPlay;
    holdTaps(this.#controls);
  }

  /** @param {() => Promise<Round | null>} begin */
  async #start(begin) {
    const round = await this.open(begin);
    if (round) this.#onRound(round);
  }

  /** A round that comes after the player has gone elsewhere is dropped, unless it cost one of an event's tries. @param {string | null} event */
  async #startRanked(event) {
    const round = await this.#game.start(event ? {} : this.options, { event });
    if (this.#how.signal?.aborted && !event) /** @type {import("./ranked-round.js").RankedRound} */ (round).discard();
    return round;
  }

  #showPickers() {
    const { manifest } = this.#game;
    /** @param {string} name @param {string} word */
    const choose = (name, word) => {
      chooseOptions(manifest, { ...this.options, [name]: word });
      this.#how.onOptions?.(this.options);
    };
    show(
      this.#pickers,
      Object.entries(manifest.options).map(([name, words]) => wordPicker(name, words, this.options[name], (word) => choose(name, word))),
    );
    this.#how.onOptions?.(this.options);
  }

  /** The words change in place, so a button keeps the focus. @param {Round} round */
  #list(round) {
    const onclick = () => this.#start(() => this.#game.resume(/** @type {string} */ (round.id)));
    const link =
      this.#links.get(round) ?? h("button", { class: "option", onclick }, icon("flag"), h("span", null, h("strong"), h("small")));
    this.#links.set(round, link);
    if (round.postWithinMs === null || round === this.#beside) return link.remove();
    if (!link.parentNode) this.#pending.append(link);
    const [title, hint] = link.querySelectorAll("strong, small");
    const [what, advice] = pendingInWords(this.#game, round);
    const { event = null } = this.#how;
    const whose = round.event === event ? "" : event ? "Not a try at this event. " : "A try at an event. ";
    [title.textContent, hint.textContent] = [what, whose + advice];
  }
}

/** @param {Game} game @param {Round} round */
function pendingInWords(game, { phase, final, score, status, postWithinMs }) {
  if (phase !== "ended") return ["Your round is still running", "Go back to it"];
  const what = final && score !== null ? game.format(score) : "A round";
  if (status.stage === "posting") return [`${what}, being posted`, "See how it goes"];
  return [`${what}, not posted yet`, postWithinMs ? `${timeLeft(postWithinMs)} left to post it` : "It may be too late to post it"];
}
