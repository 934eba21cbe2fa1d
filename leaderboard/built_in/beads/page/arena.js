// Draws a live match: the board between the two players, the clock, the warnings and at last the result.

import { BEADS } from "../../../rules/index.js";
import { Ending, h, icon, show, watchersButton } from "../../../static/sdk/live/index.js";
import { MatchClock, SeatBar, slowPlayWarning } from "./scoreboard.js";
import { NAME, RIVAL, SIDES } from "./sides.js";
import { headline, sums } from "./sums.js";
import { Table } from "./table.js";

const TICK_MS = 200;
const LAST_SECONDS_MS = 10_000;
/** The result takes the board's place on a phone, so it waits for the last move to be seen. */
const LAST_MOVE_MS = 1200;
const TITLE = document.title;
const REFUSALS = {
  match_over: "Time was up before that move arrived.",
  out_of_turn: "The match had moved on, so that move was not made.",
};

export class Arena {
  #side;
  #table;
  #seats;
  #ending;
  #makeEnding;
  #clock = new MatchClock();
  #heading = h("h1", { class: "spoken", tabindex: -1 }, "A match of Beads");
  #watchers = watchersButton("Watch this match of Beads");
  #warning = h("p", { class: "notice warning", role: "alert" });
  #state;
  #curtain;
  #inTouch = true;
  /** The host's last word on the clock, and when it came. */
  #reading;

  constructor(match, { move, sign }) {
    const [side, { players }, { signal }] = [SIDES[match.seat] ?? null, match.state, match];
    this.#side = side;
    this.#table = new Table(side, (path) => move(this.#state.moves.length, path));
    this.#seats = Object.fromEntries(SIDES.map((each, seat) => [each, new SeatBar(each, players[seat])]));
    const summarise = (ended) => [headline(ended.outcome, this.#table.game, side), sums(ended, this.#table.game)];
    this.#makeEnding = (state) => new Ending(match, state, sign, summarise);
    const near = side ?? "player";
    this.element = h(
      "div",
      { class: "match live" },
      this.#heading,
      h(
        "div",
        { class: "match-top" },
        h("a", { class: "icon-button", href: side ? "#/" : "#/watch", "aria-label": "Back" }, icon("back")),
        this.#clock.element,
        this.#watchers.element,
      ),
      h(
        "div",
        { class: "match-table" },
        this.#seats[RIVAL[near]].element,
        this.#table.board.element,
        this.#seats[near].element,
      ),
      h("div", { class: "match-talk" }, this.#warning, this.#table.prompt),
    );
    const ticking = setInterval(() => this.tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticking));
    signal.addEventListener("abort", () => (document.title = TITLE));
  }

  update(state) {
    const over = state.status !== "playing";
    const turn = SIDES[state.moves.length % SIDES.length];
    const endsNow = over && this.#state?.status === "playing";
    this.#state = state;
    this.#inTouch = true;
    this.#table.update(state.moves, { over, idleText: over ? "The match is over." : `${NAME[turn]} is thinking…` });
    document.title = !over && turn === this.#side ? `Your move · ${TITLE}` : TITLE;
    this.#watchers.update(state.watchers);
    this.setClock(state);
    if (!over) return;
    if (!this.#ending) this.element.append((this.#ending = this.#makeEnding(state)).element);
    this.#ending.update(state);
    this.#curtain ??= setTimeout(() => this.#showEnding(), endsNow ? LAST_MOVE_MS : 0);
  }

  loseTouch() {
    this.#inTouch = false;
    if (this.#state.status !== "playing") return;
    this.#table.update(this.#state.moves, { over: false, idleText: "The match may have moved on." });
  }

  focus() {
    if (this.#side) this.#table.board.focus();
    else this.#heading.focus({ preventScroll: true });
  }

  setClock({ clock_ms, paused }) {
    this.#reading = { clockMs: clock_ms, paused, at: performance.now() };
    this.tick();
  }

  tick() {
    const game = this.#table.game;
    const { outcome, present } = this.#state;
    const over = outcome !== null;
    const running = this.#reading.clockMs + (over || this.#reading.paused ? 0 : performance.now() - this.#reading.at);
    const clockMs = Math.min(running, BEADS.clockMs, game.lastMoveMs + BEADS.forfeitMs);
    this.#clock.draw(clockMs);
    SIDES.forEach((side, seat) => this.#seats[side].draw(game, clockMs, { outcome, away: this.#inTouch && !present[seat] }));
    this.element.classList.toggle("last-seconds", !over && BEADS.clockMs - clockMs <= LAST_SECONDS_MS);
    const warning = over || !(this.#inTouch || game.turn === this.#side) ? "" : slowPlayWarning(game, clockMs, game.turn === this.#side);
    if (warning !== this.#warning.textContent) show(this.#warning, warning || null);
  }

  refused(reason) {
    if (this.#state.status === "playing") this.#table.takeBack(REFUSALS[reason] ?? "That move was not taken.");
    else this.#ending.refused(reason);
  }

  #showEnding() {
    this.element.classList.add("over");
    this.#heading.remove();
    this.#ending.element.focus({ preventScroll: true });
  }
}
