// What stands around a game on its page: a round's status, the options, the start buttons and the board.

import { siteUrl } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { openSheet } from "../ui/sheet.js";
import { toast } from "../ui/toast.js";
import { showInPlace } from "./portal/in-place.js";
import { wayToMenu } from "./portal/small-frames.js";
import { Starter } from "./starter.js";
import { holdTaps, holdTapsBeside } from "./taps.js";

/** @typedef {import("./index.js").Round} Round */

/** @param {string} path @param {string} label */
const link = (path, label) => h("a", { class: "quiet-link", href: siteUrl(path) }, label);

export class Menu {
  #game;
  #onRound;
  #stage;
  #practice;
  /** The event that it offers, in place of all else. @type {string | null} */
  #event = null;
  #offering = new AbortController();
  #starter;
  /** @type {Round | null} */
  #round = null;
  #panel = h("div");
  #buttons = h("div", { tabindex: -1 });
  #board = h("div");
  #scores;
  #way = h("div", { style: { position: "absolute" } });
  #end = h("button", { class: "quiet-link", hidden: true, onclick: () => this.#askToEnd() }, "End this round");
  #leave = h("button", { class: "quiet-link", hidden: true, onclick: () => this.#enter(null) }, "Leave the event");

  /**
   * @param {import("./index.js").Game} game
   * @param {(round: Round) => void} onRound
   * @param {{stage?: HTMLElement, practice?: boolean, event: string | null}} how
   */
  constructor(game, onRound, { stage, practice = false, event }) {
    this.#game = game;
    this.#onRound = onRound;
    this.#stage = stage;
    this.#practice = practice;
    const { name, daily, archived } = game.manifest;
    const hasDaily = daily !== false && !archived;
    const links = [hasDaily && link(`/games#/daily/${name}`, "Daily challenge"), link(`/games/${name}/boards`, "All boards")];
    this.#scores = h("div", { class: "scores" }, this.#board, h("div", { class: "row fill" }, links));
    this.#starter = this.#offer(event);
    const parts = [this.#panel, this.#buttons, this.#end, this.#leave, this.#scores];
    this.element = h("div", { class: "stack tight menu" }, parts, this.#way);
    if (window !== top) show(this.#way, wayToMenu(this.element, stage));
    showInPlace(game, { watch: (replay) => this.#watch(replay), enter: (id) => this.#enter(id) });
    this.#open(async () => (await game.resume()) ?? (this.#practisesByItself ? game.practice(this.#starter.options, { event: null }) : null));
  }

  get #practisesByItself() {
    return this.#practice && !this.#event;
  }

  /** @param {string | null} event */
  #offer(event) {
    this.#event = event;
    this.#offering.abort();
    this.#offering = new AbortController();
    const how = { event, onOptions: event ? undefined : this.#onOptions.bind(this), signal: this.#offering.signal };
    const starter = new Starter(this.#game, (round) => this.#onStart(round), how);
    show(this.#buttons, starter.element);
    this.#scores.hidden = Boolean(event);
    return starter;
  }

  /** Nothing takes the place of a ranked round that is running. */
  #isFree() {
    const isPlaying = this.#round?.status.stage === "playing";
    if (isPlaying) toast("Finish or end your round first.");
    return !isPlaying;
  }

  /** @param {string | null} event */
  #enter(event) {
    if (!this.#isFree()) return;
    this.#starter = this.#offer(event);
    if (this.#round) this.#starter.standBeside(this.#round);
    this.#leave.hidden = !event;
    this.#buttons.focus();
    holdTaps(this.element);
  }

  /** @param {string} replay */
  async #watch(replay) {
    const round = this.#isFree() && (await this.#starter.open(() => this.#game.replay(replay)));
    if (round) this.#onStart(round);
  }

  /** @param {import("./index.js").Options} options */
  #onOptions(options) {
    show(this.#board, this.#game.board(options, { size: 5 }));
    const isStale = this.#round?.kind === "practice" && Object.entries(options).some(([name, word]) => this.#round?.options[name] !== word);
    if (this.#practisesByItself && isStale) this.#open(() => this.#game.practice(options, { event: null }));
  }

  /** @param {Round} round */
  #onStart(round) {
    this.#show(round);
    // A reload must bring this round back, and not the replay that led here.
    const address = new URL(location.href);
    address.searchParams.delete("replay");
    history.replaceState(history.state, "", address);
    // Left on a button, the focus would make the game's Space start another round.
    this.#stage?.focus({ preventScroll: true });
    this.#stage?.scrollIntoView({ block: "nearest" });
  }

  /** @param {() => Promise<Round | null>} begin */
  async #open(begin) {
    const round = await this.#starter.open(begin);
    if (round) this.#show(round);
  }

  /** @param {Round} round */
  #show(round) {
    this.#round?.leave();
    this.#round = round;
    this.#starter.standBeside(round);
    show(this.#panel, round.panel());
    holdTapsBeside(this.element, round);
    let before = "";
    round.onChange(({ status: { stage } }) => {
      if (stage === before) return;
      if (this.#end.matches(":focus")) this.#stage?.focus({ preventScroll: true });
      this.#end.hidden = stage !== "playing";
      this.#way.hidden = stage === "playing" && this.#game.manifest.real_time;
      if (stage === "ready") this.#panel.scrollIntoView({ block: "nearest" });
      before = stage;
    });
    this.#onRound(round);
  }

  #askToEnd() {
    const round = /** @type {Round} */ (this.#round);
    const end = () => (sheet.close(), round.end());
    const sheet = openSheet(
      "End this round?",
      h(
        "p",
        { class: "muted" },
        round.score === null ? "It has no score until it is finished." : "You can still post its score.",
      ),
      h("button", { class: "button primary", onclick: () => sheet.close() }, "Play on"),
      h("button", { class: "button", onclick: end }, "End it"),
    );
  }
}
