// Draws a match: the board between the two players, the clock, the warnings and at last the result.

import { BEADS } from "../../../rules/index.js";
import { h, icon, show } from "../../../static/sdk/live/index.js";
import { MatchClock, SeatBar, slowPlayWarning } from "./scoreboard.js";
import { NAME, RIVAL, SIDES } from "./sides.js";
import { headline, sums } from "./sums.js";
import { Table } from "./table.js";

const TICK_MS = 200;
const LAST_SECONDS_MS = 10_000;
/** The result takes the board's place on a phone, so it waits for the last move to be seen. */
const LAST_MOVE_MS = 1200;

export class Arena {
  #match;
  #side;
  #table;
  #seats;
  #clock = new MatchClock();
  #heading = h("h1", { class: "spoken", tabindex: -1 }, "A match of Beads");
  #warning = h("p", { class: "notice warning", role: "alert" });
  #curtain;
  #seenPlaying = false;

  constructor(match) {
    const side = SIDES[match.seat] ?? null;
    this.#match = match;
    this.#side = side;
    this.#table = new Table(side, (path) => this.#play(path));
    this.#seats = Object.fromEntries(SIDES.map((each, seat) => [each, new SeatBar(each, match.card(seat))]));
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
        match.watchers(),
      ),
      h(
        "div",
        { class: "match-table" },
        this.#seats[RIVAL[near]].element,
        this.#table.board.element,
        this.#seats[near].element,
      ),
      h("div", { class: "match-talk" }, this.#warning, this.#table.prompt),
      match.controls(),
    );
    (this.element.querySelector(".point[tabindex='0']") ?? this.#heading).toggleAttribute("data-first-focus");
    match.onChange(() => this.#update());
    const game = () => this.#table.game;
    this.element.append(match.result(() => ({ headline: headline(match.outcome, game(), side), details: sums(match, game()) })));
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    match.signal.addEventListener("abort", () => clearInterval(ticking));
  }

  async #play(path) {
    const refused = await this.#match.play(path);
    if (refused && !this.#match.outcome) this.#table.takeBack(this.#match.status);
  }

  #update() {
    const { moves, outcome, connected, complaint } = this.#match;
    const thinking = connected ? `${NAME[SIDES[moves.length % SIDES.length]]} is thinking…` : "The match may have moved on.";
    this.#table.update(moves, { over: outcome !== null, idleText: outcome ? "The match is over." : complaint || thinking });
    this.#tick();
    this.#seenPlaying ||= !outcome;
    const waits = this.#seenPlaying && outcome?.ending !== "resigned";
    if (outcome) this.#curtain ??= setTimeout(() => this.#showEnding(), waits ? LAST_MOVE_MS : 0);
  }

  #tick() {
    const game = this.#table.game;
    const { outcome, players, connected, elapsedMs } = this.#match;
    const over = outcome !== null;
    const clockMs = Math.min(elapsedMs, BEADS.clockMs, game.lastMoveMs + BEADS.forfeitMs);
    this.#clock.draw(clockMs);
    SIDES.forEach((side, seat) => this.#seats[side].draw(game, clockMs, { outcome, away: players[seat].away }));
    this.element.classList.toggle("last-seconds", !over && BEADS.clockMs - clockMs <= LAST_SECONDS_MS);
    const warning = over || !(connected || game.turn === this.#side) ? "" : slowPlayWarning(game, clockMs, game.turn === this.#side);
    if (warning !== this.#warning.textContent) show(this.#warning, warning || null);
  }

  #showEnding() {
    this.element.classList.add("over");
    this.#heading.remove();
    this.element.querySelector(".ending").focus({ preventScroll: true });
    if (this.element.isConnected) scrollTo(0, 0);
  }
}
