// What stands around a game on its page: a round's status, the options, the start buttons and the board.

import { siteUrl } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { openSheet } from "../ui/sheet.js";
import { Starter } from "./starter.js";

/** @typedef {import("./index.js").Round} Round */

/** @param {string} path @param {string} label */
const link = (path, label) => h("a", { class: "quiet-link", href: siteUrl(path) }, label);

export class Menu {
  #game;
  #onRound;
  #stage;
  #practisesByItself;
  #starter;
  /** @type {Round | null} */
  #round = null;
  #panel = h("div");
  #board = h("div");
  #end = h("button", { class: "quiet-link", hidden: true, onclick: () => this.#askToEnd() }, "End this round");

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
    const onOptions = event ? undefined : this.#onOptions.bind(this);
    this.#starter = new Starter(game, (round) => this.#onStart(round), { event, onOptions });
    const { name } = game.manifest;
    const links = [link(`/games#/daily/${name}`, "Daily challenge"), link(`/games/${name}/boards`, "All boards")];
    const scores = !event && h("div", { class: "scores" }, this.#board, h("div", { class: "row fill" }, links));
    this.element = h("div", { class: "stack tight menu" }, this.#panel, this.#starter.element, this.#end, scores);
    this.#open(async () => (await game.resume()) ?? (this.#practisesByItself ? game.practice(this.#starter.options) : null));
  }

  /** @param {import("./index.js").Options} options */
  #onOptions(options) {
    show(this.#board, this.#game.board(options, { size: 5 }));
    const isStale = this.#round?.kind === "practice" && Object.entries(options).some(([name, word]) => this.#round?.options[name] !== word);
    if (this.#practisesByItself && isStale) this.#open(() => this.#game.practice(options));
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
    let before = "";
    round.onChange(({ status: { stage } }) => {
      if (stage === before) return;
      if (this.#end.matches(":focus")) this.#stage?.focus({ preventScroll: true });
      this.#end.hidden = stage !== "playing";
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
