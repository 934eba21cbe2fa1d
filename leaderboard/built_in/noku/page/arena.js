// The board with its scores and clock, as both a live round and a replay show it.

import { NOKU } from "../../../rules/index.js";
import { h, svg } from "../../../static/ui/dom.js";
import { Tiles } from "./tiles.js";

const HURRY_MS = 10_000;
const CALLOUT_MS = 1200;

export class Arena {
  #score = h("strong", { class: "score" });
  #botScore = h("strong", { class: "score" });
  #ring = svg("circle", { class: "ring-fill", r: 45, cx: 50, cy: 50, pathLength: 1 });
  #seconds = h("strong");
  #timeBar = h("span");
  #countdown = h("div", { class: "countdown", "aria-live": "assertive" });
  #callout = h("p", { class: "callout", role: "status" });
  #calloutTimer;
  #rival;

  constructor({ name, rival = "", caption, onPick }) {
    this.#rival = rival || "The bot";
    this.tiles = new Tiles(onPick);
    const ring = svg("svg", { viewBox: "0 0 100 100" }, svg("circle", { r: 45, cx: 50, cy: 50 }), this.#ring);
    const side = (colour, label, ...dial) =>
      h(
        "div",
        { class: `side ${colour}` },
        h("div", { class: "dial" }, dial),
        h("span", { class: "side-name" }, label),
      );
    this.element = h(
      "section",
      { class: "arena" },
      h(
        "div",
        { class: "scores" },
        side("blue", name, ring, this.#score),
        h(
          "div",
          { class: "time", role: "timer" },
          this.#seconds,
          h("div", { class: "time-bar" }, this.#timeBar),
          h("bdi", { class: "eyebrow" }, caption),
        ),
        side("coral", rival || "Bot", this.#botScore),
      ),
      h("div", { class: "field-of-play" }, this.tiles.element, this.#countdown),
      this.#callout,
    );
  }

  /** `elapsedMs` is negative during the countdown. */
  draw(round, flips, elapsedMs) {
    const leftMs = NOKU.clockMs - Math.min(Math.max(elapsedMs, 0), NOKU.clockMs);
    const cooling = round.over ? 0 : Math.max(round.readyAt - round.step, 0) / NOKU.cooldownSteps;
    this.tiles.draw(round, flips);
    write(this.#score, round.score);
    write(this.#botScore, round.opponentScore);
    write(this.#seconds, `0:${String(Math.ceil(leftMs / 1000)).padStart(2, "0")}`);
    write(this.#countdown, elapsedMs < 0 ? Math.ceil(-elapsedMs / 1000) : "");
    this.#ring.style.strokeDashoffset = cooling;
    this.#timeBar.style.width = `${(100 * leftMs) / NOKU.clockMs}%`;
    this.element.classList.toggle("cooling", cooling > 0);
    this.element.classList.toggle("hurry", leftMs > 0 && leftMs <= HURRY_MS);
    const pincer = flips.findLast(({ pincered }) => pincered.length);
    if (pincer) {
      const taken = pincer.pincered.length;
      if (pincer.side === "player") this.say(`Pincer! +${taken}`, "blue");
      else this.say(`${this.#rival} pincers ${taken}`, "coral");
    }
  }

  say(text, tone = "") {
    this.#callout.textContent = text;
    this.#callout.dataset.tone = tone;
    clearTimeout(this.#calloutTimer);
    this.#calloutTimer = setTimeout(() => this.#callout.replaceChildren(), CALLOUT_MS);
  }
}

/** A screen reader speaks a live region on each write, so only a change is written. */
function write(element, value) {
  if (element.textContent !== String(value)) element.textContent = value;
}
