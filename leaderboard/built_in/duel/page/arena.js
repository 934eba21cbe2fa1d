// A live duel on Noku's arena, from the countdown to the result.

import { NOKU } from "../../../rules/index.js";
import { h, icon, say, show } from "../../../static/sdk/live/index.js";
import { Arena } from "../../noku/page/arena.js";
import { REFUSALS } from "../../noku/page/wording.js";
import { Prediction } from "./prediction.js";
import { summary } from "./summary.js";
import { flipSeenBy, turned, viewOf } from "./view.js";

/** @typedef {ReturnType<Prediction["confirm"]>} Change */

/** Several looks to a step, so that a cooldown or a guard is seen to end when it does. */
const LOOK_MS = 25;
/** @type {Record<string, string>} */
const WHY_NOT = REFUSALS;

export class DuelArena {
  #match;
  /** The seat that is drawn as blue. */
  #near;
  #seed;
  #prediction;
  #arena;
  #status = h("p", { class: "muted centre duel-status", role: "status" });
  #aside;
  #controls;
  #playing = new AbortController();
  /** @type {number | null} A tap that came while the host had yet to answer the one before. */
  #nextTile = null;
  #drawnStep = NaN;

  /** @param {import("../../../static/sdk/live/matches.js").Match} match */
  constructor(match) {
    const { seat, names, players, signal } = match;
    const rated = (/** @type {number} */ each, /** @type {string} */ name) => [name, players[each].rating].filter(Boolean).join(" · ");
    this.#match = match;
    this.#near = seat ?? 0;
    this.#seed = Number(match.setup.seed);
    this.#prediction = new Prediction(this.#seed, this.#near);
    this.#prediction.confirm([...match.moves]);
    this.#arena = new Arena({
      name: rated(this.#near, seat === null ? names[0] : "You"),
      rival: rated(1 - this.#near, names[1 - this.#near]),
      caption: "Duel",
      onPick: seat === null ? null : (/** @type {number} */ tile) => this.#pick(tile),
    });
    const leave = h("a", { class: "quiet-link", href: seat === null ? "#/watch" : "#/" }, icon("close"), "Leave");
    this.#controls = match.controls();
    this.#aside = h(
      "div",
      { class: "stack aside" },
      h("h1", { class: "spoken", tabindex: -1, "data-first-focus": seat === null }, "A Noku duel"),
      this.#status,
      h("div", { class: "spread wrapping duel-controls" }, leave, this.#controls, match.watchers()),
    );
    this.element = h("div", { class: "columns stage playing" }, this.#arena.element, this.#aside);

    const looking = setInterval(() => this.#step !== this.#drawnStep && this.#draw(), LOOK_MS);
    this.#playing.signal.addEventListener("abort", () => clearInterval(looking));
    signal.addEventListener("abort", () => this.#playing.abort());
    if (seat !== null) this.#arena.tiles.takeKeys(Math.max(this.#view.board.indexOf("B"), 0), this.#playing.signal);
    match.onChange(() => this.#update());
  }

  #update() {
    const { connected, moves, outcome, sending } = this.#match;
    if (!connected || outcome) this.#nextTile = null;
    const confirmed = this.#prediction.confirm([...moves]);
    if (sending || !this.#prediction.waiting) this.#follow(confirmed);
    else {
      const withdrawn = this.#prediction.withdraw();
      this.#follow({ appeared: confirmed.appeared, lost: connected ? (confirmed.lost ?? withdrawn.lost) : undefined });
    }
    if (outcome && !this.#playing.signal.aborted) this.#end();
  }

  get #clockMs() {
    return this.#match.outcome && this.#match.outcome.ending !== "resigned" ? NOKU.clockMs : this.#match.elapsedMs;
  }

  get #step() {
    return Math.floor(this.#clockMs / NOKU.stepMs);
  }

  get #view() {
    return viewOf(this.#prediction.duel, this.#near, this.#step);
  }

  /** @param {number} tile As this player sees it. */
  #pick(tile) {
    const view = this.#view;
    const rule = view.refusal(tile)?.rule;
    if (rule === "outside_clock") return;
    if (rule || !this.#match.connected) {
      this.#arena.tiles.refuse(tile);
      this.#arena.say(rule ? WHY_NOT[rule] : "No connection");
    } else if (this.#prediction.waiting) this.#nextTile = tile;
    else {
      const path = [view.step, turned(tile, this.#near)];
      this.#draw(this.#prediction.propose(path[0], path[1]).appeared);
      this.#match.play(path);
    }
  }

  /** @param {Change} change */
  #follow({ appeared, lost }) {
    this.#draw(appeared);
    const rivalGotIt = lost && this.#view.board[turned(lost.tile, this.#near)] === "C" && appeared.length > 0;
    if (lost) this.#arena.say(rivalGotIt ? "They got there first" : "That flip did not count");
    if (this.#nextTile === null || this.#prediction.waiting) return;
    const tile = this.#nextTile;
    this.#nextTile = null;
    this.#pick(tile);
  }

  /** @param {Change["appeared"]} flips */
  #draw(flips = []) {
    const seen = flips.map((flip) => flipSeenBy(flip, this.#near));
    this.#drawnStep = this.#step;
    this.#arena.draw(this.#view, seen, this.#clockMs);
    say(this.#status, this.#statusInWords());
  }

  #statusInWords() {
    const { connected, names, players } = this.#match;
    if (!connected) return "The duel goes on. This board may be out of date.";
    if (this.#step >= NOKU.steps) return "Time is up. Counting the tiles…";
    const away = names.filter((_, seat) => players[seat].away && seat !== this.#match.seat);
    if (away.length) return `${away.join(" and ")} ${away.length > 1 ? "are" : "is"} away. The clock runs on.`;
    return this.#step < 0 && this.#match.seat !== null ? "You are blue, at the bottom." : "";
  }

  #end() {
    this.#playing.abort();
    this.#arena.tiles.element.inert = true;
    this.element.classList.replace("playing", "ended");
    show(this.#aside, this.#match.result((ended) => summary(/** @type {any} */ (ended), this.#seed, this.#match.seat)), this.#controls);
    queueMicrotask(() => this.#aside.querySelector(".ending").focus({ preventScroll: true }));
  }
}
