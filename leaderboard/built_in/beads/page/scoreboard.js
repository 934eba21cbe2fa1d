// What stands above and below the board: each player with their live score, and the shared clock.

import { BEADS } from "../../../rules/index.js";
import { h, minutes, show, withMinus } from "../../../static/sdk/live/index.js";
import { COLOUR, NAME, scoreOf } from "./sides.js";

export class SeatBar {
  #side;
  #note = h("span", { class: "seat-note" });
  #score = h("strong", { class: "seat-score" });

  constructor(side, card) {
    this.#side = side;
    const token = h("span", { class: `bead ${COLOUR[side]} worth-2`, title: `${NAME[side]}'s score` }, this.#score);
    this.element = h(
      "div",
      { class: `seat ${COLOUR[side]}`, role: "group", "aria-label": NAME[side] },
      card,
      this.#note,
      token,
    );
  }

  /** With an `outcome`, the final score takes the place of the live one. */
  draw(game, clockMs, { outcome = null, away = false } = {}) {
    const { liveScore, slowPlay } = game.tally(this.#side, clockMs);
    const thinking = !outcome && game.turn === this.#side;
    this.element.classList.toggle("thinking", thinking);
    show(this.#score, outcome && outcome.ending !== "resigned" ? withMinus(scoreOf(outcome, this.#side)) : liveScore);
    show(
      this.#note,
      thinking && h("span", null, minutes(Math.floor((clockMs - game.lastMoveMs) / 1000) * 1000)),
      slowPlay > 0 && h("span", { class: "charged" }, `−${slowPlay} slow`),
      away && !outcome && h("span", null, "away"),
    );
  }
}

export class MatchClock {
  #left = h("strong", { role: "timer", "aria-label": "Time left" });
  #bar = h("span", { class: "clock-bar" });
  element = h("div", { class: "match-clock" }, this.#left, this.#bar);

  draw(clockMs) {
    show(this.#left, minutes(BEADS.clockMs - clockMs));
    this.#bar.style.setProperty("--left", 1 - clockMs / BEADS.clockMs);
  }
}

/** What the side to move should know about its thinking time, or "" while that is free. */
export function slowPlayWarning(game, clockMs, isYou) {
  const charged = game.tally(game.turn, clockMs).slowPlay - game.tally(game.turn).slowPlay;
  if (!charged) return "";
  const who = isYou ? "you" : NAME[game.turn];
  return charged === 1
    ? `A minute of thinking costs ${who} 1 point. Two minutes cost 2.`
    : `Two minutes of thinking cost ${who} 2 points. Three is a forfeit!`;
}
