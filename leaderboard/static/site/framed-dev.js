// With --dev, shows an author what a page game reports, and has each round replayed and kept.

import { postJson } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { inputsOf, stopOf } from "../sdk/framed/log.js";
import { formatStats } from "../sdk/wording.js";

/** @typedef {import("./framed.js").Round} Round */

const CHECK_TIMEOUT_MS = 600_000;
const NO_SCORE = "The game has reported no score yet. Call window.ranked?.score(points) whenever it changes.";

export class DevChecks {
  #game;
  /** @type {Round | null} */
  #round = null;
  /** @type {WeakSet<Round>} */
  #checked = new WeakSet();
  #reported = h("p");
  #error = h("p", { class: "notice bad", role: "alert" });
  #finding = h("p", { class: "notice", role: "status" });
  #end = h("button", { class: "button slim", hidden: true, onclick: () => this.#round?.end() }, "End and check this round");
  element = h(
    "section",
    { class: "panel stack tight", "aria-label": "For the author" },
    h("h2", { class: "eyebrow" }, "For the author"),
    this.#reported,
    this.#end,
    this.#error,
    this.#finding,
    h("p", { class: "muted small" }, "With --dev, practice too starts with nothing saved, so that it can be replayed."),
  );

  /** @param {import("../sdk/index.js").Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** @param {Round} round */
  watch(round) {
    // Practice that gives way to another round has ended, unheard.
    if (this.#round && inputsOf([...this.#round.moves]).length) this.#check(this.#round);
    this.#round = round;
    show(this.#error);
    round.onChange(({ score, state, phase, kind }) => {
      if (round !== this.#round) return;
      const stats = formatStats(this.#game.manifest, state.stats);
      this.#reported.textContent = score === null ? NO_SCORE : `The game reports ${this.#game.format(score)}${stats && ` (${stats})`}.`;
      this.#end.hidden = phase !== "playing" || kind !== "practice";
      if (state.error && !this.#error.textContent) show(this.#error, `The game threw an error: ${state.error}`);
      if (round.final) this.#check(round);
    });
  }

  /** @param {Round} round */
  async #check(round) {
    const { kind, setup, options, moves, score } = round;
    if (kind === "replay" || !stopOf([...moves]) || this.#checked.has(round)) return;
    this.#checked.add(round);
    this.#say("Replaying the round…", "");
    const body = { seed: setup.seed, options, moves, score };
    try {
      const { fault, kept } = await postJson(`/api/dev/rounds/${this.#game.manifest.name}`, body, CHECK_TIMEOUT_MS);
      const where = kept ? ` It is kept as ${kept}.` : "";
      if (fault) this.#say(`This round would not be confirmed. ${fault}${where} Run verifier check to find the cause.`, "bad");
      else this.#say(`The round replays the same${score === null ? ", with no score" : `, to ${this.#game.format(score)}`}.${where}`, "good");
    } catch (error) {
      this.#say(`The round was not checked. ${/** @type {Error} */ (error).message}`, "bad");
    }
  }

  /** @param {string} text @param {string} tone */
  #say(text, tone) {
    this.#finding.className = `notice ${tone}`;
    show(this.#finding, text);
  }
}
