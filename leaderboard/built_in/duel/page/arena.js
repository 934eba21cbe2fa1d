// A live duel on Noku's arena, from the countdown to the result.

import { NOKU } from "../../../rules/index.js";
import { Ending, HostClock, h, icon, playerName, say, show, watchersButton } from "../../../static/sdk/live/index.js";
import { Arena } from "../../noku/page/arena.js";
import { REFUSALS } from "../../noku/page/wording.js";
import { Prediction } from "./prediction.js";
import { summary } from "./summary.js";
import { flipSeenBy, turned, viewOf } from "./view.js";

/** @typedef {import("../../../static/sdk/live/types.js").State} State */
/** @typedef {ReturnType<Prediction["confirm"]>} Change */

/** Several looks to a step, so that a cooldown or a guard is seen to end when it does. */
const LOOK_MS = 25;
/** @type {Record<string, string>} */
const WHY_NOT = REFUSALS;

export class DuelArena {
  #match;
  #host;
  #state;
  /** The seat that is drawn as blue. */
  #near;
  #seed;
  #prediction;
  #arena;
  #clock = new HostClock();
  #watchers = watchersButton("Watch this Noku duel");
  #status = h("p", { class: "muted centre duel-status", role: "status" });
  #aside;
  #playing = new AbortController();
  /** @type {Ending | null} */
  #ending = null;
  #inTouch = true;
  /** @type {number | null} A tap that came while the host had yet to answer the one before. */
  #nextTile = null;
  #drawnStep = NaN;

  /**
   * @param {import("../../../static/sdk/live/types.js").OpenMatch} match
   * @param {import("../../../static/sdk/live/types.js").Host} host
   */
  constructor(match, host) {
    const { seat, state, signal } = match;
    this.#match = match;
    this.#host = host;
    this.#state = state;
    this.#near = seat ?? 0;
    this.#seed = Number(state.setup.seed);
    this.#prediction = new Prediction(this.#seed, this.#near);
    this.#prediction.confirm(state.moves);
    this.#clock.hear(state);
    this.#arena = new Arena({
      name: seat === null ? playerName(state.players[0]) : "You",
      rival: playerName(state.players[1 - this.#near]),
      caption: "Duel",
      onPick: seat === null ? null : (/** @type {number} */ tile) => this.#pick(tile),
    });
    const leave = h("a", { class: "quiet-link", href: seat === null ? "#/watch" : "#/" }, icon("close"), "Leave");
    this.#aside = h(
      "div",
      { class: "stack aside" },
      h("h1", { class: "spoken", tabindex: -1 }, "A Noku duel"),
      this.#status,
      h("div", { class: "spread" }, leave, this.#watchers.element),
    );
    this.element = h("div", { class: "columns stage playing" }, this.#arena.element, this.#aside);

    const looking = setInterval(() => this.#step !== this.#drawnStep && this.#draw(), LOOK_MS);
    this.#playing.signal.addEventListener("abort", () => clearInterval(looking));
    signal.addEventListener("abort", () => this.#playing.abort());
    if (seat !== null) this.#arena.tiles.takeKeys(Math.max(this.#view.board.indexOf("B"), 0), this.#playing.signal);
  }

  /** @param {State} state */
  update(state) {
    const { outcome, ticket } = state;
    [this.#state, this.#inTouch] = [state, true];
    this.#clock.hear(state);
    this.#watchers.update(state.watchers);
    this.#follow(this.#prediction.confirm(state.moves));
    if (outcome && ticket) this.#end({ ...state, outcome, ticket });
  }

  /** @param {import("../../../static/sdk/live/types.js").Reading} reading */
  setClock(reading) {
    this.#clock.hear(reading);
    this.#draw();
  }

  /** @param {string} reason */
  refused(reason) {
    if (this.#ending) this.#ending.refused(reason);
    else this.#follow(this.#prediction.withdraw());
  }

  loseTouch() {
    [this.#inTouch, this.#nextTile] = [false, null];
    this.#prediction.withdraw();
    this.#draw();
  }

  focus() {
    if (this.#match.seat === null) this.#aside.querySelector("h1")?.focus({ preventScroll: true });
  }

  get #clockMs() {
    return this.#state.outcome ? NOKU.clockMs : this.#clock.read();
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
    if (rule || !this.#inTouch) {
      this.#arena.tiles.refuse(tile);
      this.#arena.say(rule ? WHY_NOT[rule] : "No connection");
    } else if (this.#prediction.waiting) this.#nextTile = tile;
    else {
      const path = [view.step, turned(tile, this.#near)];
      const { index, appeared } = this.#prediction.propose(path[0], path[1]);
      this.#host.move(index, path);
      this.#draw(appeared);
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
    const { present, players } = this.#state;
    if (!this.#inTouch) return "The duel goes on. This board may be out of date.";
    if (this.#step >= NOKU.steps) return "Time is up. Counting the tiles…";
    const away = players.filter((_, seat) => !present[seat] && seat !== this.#match.seat).map(playerName);
    if (away.length) return `${away.join(" and ")} ${away.length > 1 ? "are" : "is"} away. The clock runs on.`;
    return this.#step < 0 && this.#match.seat !== null ? "You are blue, at the bottom." : "";
  }

  /** @param {import("../../../static/sdk/live/types.js").EndedState} state */
  #end(state) {
    const first = !this.#ending;
    this.#ending ??= new Ending(this.#match, state, this.#host.sign, (ended) => summary(ended, this.#seed, this.#match.seat));
    this.#ending.update(state);
    if (!first) return;
    this.#playing.abort();
    this.#nextTile = null;
    this.#follow(this.#prediction.withdraw());
    this.#arena.tiles.element.inert = true;
    this.element.classList.replace("playing", "ended");
    show(this.#aside, this.#ending.element);
    this.#ending.element.focus({ preventScroll: true });
  }
}
