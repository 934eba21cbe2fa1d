// What stands around a game's frame: a bar that says whether play counts, and a cover while there is no game to see.

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { PLAYS_DIFFERENTLY } from "../sdk/framed/definition.js";
import { msOf } from "../sdk/framed/log.js";
import { timeLeft } from "../sdk/wording.js";

/** @typedef {import("./framed.js").Round} Round */

const SHOW_CLOCK_FROM_MS = 600_000;
/** @type {Record<string, string>} */
const COVERS = {
  loading: "Loading…",
  unreachable: "The game did not load. Trying again…",
  "catching up": "Catching up with the round's clock…",
  none: "This round is open in another tab. Tap here to play it in this one.",
};

/** A screen reader speaks a live region on each write. @param {Element} element @param {string} text */
const write = (element, text) => void (element.textContent !== text && (element.textContent = text));

export class Cabinet {
  #game;
  #stage;
  #stopWatching = () => {};
  #mode = h("p", { class: "mode", role: "status" });
  #figures = h("p", { class: "figures" });
  #cover = h("p", { class: "cover", role: "status" });
  #enlarge = h("button", { class: "icon-button", "aria-label": "Fill the screen", "aria-pressed": "false" }, icon("expand"));

  /** @param {import("../sdk/index.js").Game} game @param {import("../sdk/framed/stage.js").Stage} stage */
  constructor(game, stage) {
    this.#game = game;
    this.#stage = stage;
    const title = h("h1", null, h("bdi", null, game.manifest.title));
    const bar = h("div", { class: "bar" }, h("div", null, title, this.#figures, this.#mode), this.#enlarge);
    /** @type {HTMLElement} */
    this.element = h("section", { class: "cabinet", "aria-label": "Game", tabindex: -1 }, bar, stage.element);
    stage.element.append(this.#cover);
    write(this.#cover, game.manifest.title);
    this.element.addEventListener("focus", () => stage.focus());
    this.#enlarge.addEventListener("click", () => this.#fill(!this.element.classList.contains("filling")));
    // A key that is meant for the game, after a tap beside it.
    addEventListener("keydown", ({ key, target }) => {
      const isOurs = ["Tab", "Shift", "Enter", " "].includes(key) || /** @type {Element} */ (target).closest("dialog, input");
      if (!isOurs) stage.focus();
    });
  }

  /** @param {Round} round */
  show(round) {
    this.#stopWatching();
    let [wasLive, hadEnded] = [false, false];
    this.#stopWatching = round.onChange(() => {
      this.#draw(round);
      const [isLive, hasEnded] = [["running", "catching up"].includes(round.state.frame), round.phase === "ended"];
      if (isLive && !wasLive && !document.querySelector("dialog[open]")) this.#stage.focus();
      // The button that posts it is under a game that fills the screen.
      if (round.kind === "ranked" && hasEnded && !hadEnded) this.#fill(false);
      [wasLive, hadEnded] = [isLive, hasEnded];
    });
  }

  /** @param {Round} round */
  #draw(round) {
    const leftMs = this.#game.manifest.clock_ms - msOf(round.tick);
    const showsClock = round.phase === "playing" && round.kind !== "replay" && leftMs <= SHOW_CLOCK_FROM_MS;
    const score = round.score !== null && this.#game.format(round.score);
    const isInDoubt = round.status.stage === "playing" && round.status.tone === "bad";
    write(this.#mode, isInDoubt ? "Ranked, but it may not count" : modeOf(round));
    this.#mode.dataset.tone = isInDoubt ? "bad" : round.status.stage === "playing" ? "good" : "";
    write(this.#figures, [score, showsClock && timeLeft(leftMs)].filter(Boolean).join(" · "));
    write(this.#cover, coverOf(round));
  }

  /** @param {boolean} fills */
  #fill(fills) {
    if (fills === this.element.classList.contains("filling")) return;
    this.element.classList.toggle("filling", fills);
    this.#enlarge.setAttribute("aria-pressed", String(fills));
    if (fills) this.#stage.focus();
  }
}

/** @param {Round} round */
function modeOf({ kind, event, phase, state }) {
  if (kind === "replay") return state.differs ? PLAYS_DIFFERENTLY : "Replay";
  if (kind === "practice") return "Practice, not ranked";
  if (phase === "ended") return "Ended. More play is not ranked";
  return event ? "A try at the event" : "Ranked";
}

/** @param {Round} round */
function coverOf({ phase, elapsedMs, state: { frame } }) {
  if (phase === "countdown") return String(Math.ceil(-elapsedMs / 1000));
  if (phase === "ended" && ["none", "left"].includes(frame)) return "Round over";
  return COVERS[frame] ?? "";
}
