// What stands around a game on its page: a round's status, the options, the start buttons and the board.

import { siteUrl } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openSheet } from "../ui/sheet.js";
import { Stored } from "../ui/storage.js";
import { SdkError } from "./errors.js";

/** @typedef {import("./index.js").Round} Round */

/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {string} path @param {string} label */
const link = (path, label) => h("a", { class: "quiet-link", href: siteUrl(path) }, label);

export class Menu {
  #game;
  #onRound;
  #stage;
  #practisesByItself;
  #event;
  #choice;
  /** @type {Round | null} */
  #round = null;
  #opens = 0;
  #panel = h("div");
  #failure = h("p", { class: "notice bad", role: "alert" });
  #choosers = h("div", { class: "stack tight" });
  #unposted = h("div", { class: "stack tight" });
  #board = h("div", { class: "scores" });
  #ranked = h("button", {
    class: "button primary",
    onclick: () => this.#start(() => this.#game.start(this.#event ? {} : this.#options)),
  });
  #practice = h(
    "button",
    { class: "button", onclick: () => this.#start(() => this.#game.practice(this.#options)) },
    "Practice",
  );
  #starters = h(
    "div",
    { class: "stack tight" },
    this.#choosers,
    h("div", { class: "row fill" }, this.#practice, this.#ranked),
    this.#unposted,
  );
  #end = h(
    "button",
    { class: "quiet-link", hidden: true, onclick: () => this.#askToEnd() },
    "End this round",
  );

  /**
   * @param {import("./index.js").Game} game
   * @param {(round: Round) => void} onRound
   * @param {{stage?: HTMLElement, practice?: boolean, event: string | null}} how
   */
  constructor(game, onRound, { stage, practice = false, event }) {
    this.#game = game;
    this.#onRound = onRound;
    this.#stage = stage;
    this.#practisesByItself = practice && !event;
    this.#event = event;
    this.#choice = new Stored(`options-${game.manifest.name}`, 1, {});
    show(this.#ranked, icon("play"), event ? "Play for the event" : "Play ranked");
    this.#choosers.hidden = Boolean(event);
    this.element = h(
      "div",
      { class: "stack tight menu" },
      this.#panel,
      this.#failure,
      this.#starters,
      this.#end,
      this.#board,
    );
    this.#showOptions();
    this.#open(
      async () => (await game.resume()) ?? (this.#practisesByItself ? game.practice(this.#options) : null),
    );
  }

  /** A game in the making may have lost a word that was chosen. */
  get #options() {
    const chosen = this.#choice.get() ?? {};
    const allowed = Object.entries(this.#game.manifest.options);
    return Object.fromEntries(
      allowed.map(([name, words]) => [name, words.includes(chosen[name]) ? chosen[name] : words[0]]),
    );
  }

  #showOptions() {
    const options = this.#options;
    /** @param {string} name @param {string} word */
    const radio = (name, word) =>
      h(
        "label",
        null,
        h("input", {
          type: "radio",
          name,
          checked: word === options[name],
          onchange: () => this.#choose(name, word),
        }),
        capitalised(word),
      );
    show(
      this.#choosers,
      Object.entries(this.#game.manifest.options).map(([name, words]) =>
        h(
          "div",
          { class: "segments", role: "radiogroup", "aria-label": capitalised(name) },
          words.map((word) => radio(name, word)),
        ),
      ),
    );
    this.#showBoard();
  }

  #showBoard() {
    const { name } = this.#game.manifest;
    if (this.#event)
      return show(
        this.#board,
        link(`/games#/event/${encodeURIComponent(this.#event)}`, "The event and its table"),
      );
    const links = [
      link(`/games#/daily/${name}`, "Daily challenge"),
      link(`/games/${name}/boards`, "All boards"),
    ];
    show(this.#board, this.#game.board(this.#options, { size: 5 }), h("div", { class: "row fill" }, links));
  }

  /** @param {string} name @param {string} word */
  #choose(name, word) {
    this.#choice.set({ ...this.#options, [name]: word });
    this.#showBoard();
    if (this.#practisesByItself && this.#round?.kind === "practice")
      this.#open(() => this.#game.practice(this.#options));
  }

  /** @param {() => Promise<Round>} begin */
  async #start(begin) {
    if (!(await this.#open(begin))) return;
    // A reload must bring this round back, and not the replay that led here.
    const address = new URL(location.href);
    address.searchParams.delete("replay");
    history.replaceState(history.state, "", address);
    // Left on a button, the focus would make the game's Space start another round.
    this.#stage?.focus({ preventScroll: true });
    this.#stage?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Says whether the round is now shown. Of two that are asked for at once, a ranked one is, or else the later.
   * @param {() => Promise<Round | null>} begin
   */
  async #open(begin) {
    const thisOpen = ++this.#opens;
    show(this.#failure);
    const round = await begin().catch((error) => {
      if (!(error instanceof SdkError)) reportError(error);
      if (error.reason !== "cancelled") show(this.#failure, error.message);
      return null;
    });
    if (!round) {
      this.#showUnposted();
      return false;
    }
    const isOvertaken = thisOpen !== this.#opens || this.#round?.status.stage === "playing";
    if (isOvertaken && round.kind !== "ranked") {
      round.leave();
      return false;
    }
    this.#show(round);
    return true;
  }

  /** @param {Round} round */
  #show(round) {
    this.#round?.leave();
    this.#round = round;
    if (Object.entries(this.#options).some(([name, word]) => round.options[name] !== word)) {
      this.#choice.set(round.options);
      this.#showOptions();
    }
    show(this.#panel, round.panel());
    this.#showUnposted();
    let before = "";
    round.onChange(({ status: { stage } }) => {
      if (stage === before) return;
      this.#showStage(stage);
      if (stage === "ready") this.#panel.scrollIntoView({ block: "nearest" });
      before = stage;
    });
    this.#onRound(round);
  }

  /** @param {import("./index.js").Status["stage"]} stage */
  #showStage(stage) {
    if (this.#end.matches(":focus")) this.#stage?.focus({ preventScroll: true });
    this.#starters.hidden = stage === "playing";
    this.#end.hidden = stage !== "playing";
    this.#ranked.classList.toggle("primary", !["checking", "ready", "posting"].includes(stage));
  }

  #showUnposted() {
    const others = this.#game.pending().filter((round) => round !== this.#round && round.phase === "ended");
    /** @param {Round} round */
    const nameOf = ({ status, score }) =>
      status.stage === "checking" ? "an earlier round" : this.#game.format(score ?? 0);
    /** @param {Round} round */
    const button = (round) =>
      h(
        "button",
        { class: "button slim", onclick: () => this.#start(async () => round) },
        `Not posted yet: ${nameOf(round)}`,
      );
    show(this.#unposted, others.map(button));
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
