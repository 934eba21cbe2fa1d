// How to play, with a board to try it on.

import { BEADS, BeadsMatch } from "../../../rules/index.js";
import { h, icon, site } from "../../../static/sdk/live/index.js";
import { choosePath } from "./opponent.js";
import { Table } from "./table.js";

const OPPONENT_PAUSE_MS = 700;

const RULES = {
  Slide: "Move one bead along a line to the next empty point. Diagonals run only where they are drawn.",
  Jump:
    "Hop straight over a rival bead to the empty point behind it, and the rival is captured. You may jump on " +
    "with the same bead, or stop. You never have to capture.",
  "No shuffling":
    `A bead that you keep moving may land on one point ${BEADS.maxLandings} times. Move another bead, and the ` +
    "count starts again.",
  "The clock":
    "You share ten minutes. Thinking for over a minute costs you a point, over two minutes two, and at three " +
    "minutes you forfeit.",
  Winning:
    "Capture or block every rival bead. If time runs out, the side with more points on the board wins, then " +
    "the one with more beads, then whoever captured last. With no capture, Slate wins.",
  Score:
    "Each bead shows its worth. You score the points that you capture, less any slow play. The winner adds " +
    `their own beads and ${BEADS.winBonus}.`,
};

export function helpScreen({ signal }) {
  const rule = ([name, text]) => h("div", null, h("dt", null, name), h("dd", { class: "muted" }, text));
  return h(
    "div",
    { class: "columns" },
    tryIt(signal),
    h(
      "div",
      { class: "stack" },
      h("dl", { class: "panel stack rules" }, Object.entries(RULES).map(rule)),
      h("p", { class: "muted small" }, "With a keyboard: arrows move, Enter picks, Escape goes back a hop."),
      h("p", { class: "muted small" }, "There are no stakes, fees or prizes.", site.wallets && " A signature is never a transaction."),
    ),
  );
}

function tryIt(signal) {
  let game, thinking;
  const table = new Table("player", play);

  /** There is no clock here, so a move's number stands in for its time. */
  function play(path) {
    game.play([game.moves.length, ...path]);
    draw();
    if (!game.stuck && game.turn === "opponent") thinking = setTimeout(() => play(choosePath(game)), OPPONENT_PAUSE_MS);
  }

  function draw() {
    const verdict = game.turn === "opponent" ? "You win! Slate has no move left." : "Slate wins. Try again!";
    table.update(game.moves, { over: game.stuck, idleText: game.stuck ? verdict : "Slate is thinking…" });
  }

  function restart() {
    clearTimeout(thinking);
    game = new BeadsMatch();
    table.takeBack(null);
    draw();
  }

  restart();
  signal.addEventListener("abort", () => clearTimeout(thinking));
  return h(
    "div",
    { class: "stack try-it" },
    h(
      "header",
      { class: "spread" },
      h(
        "div",
        null,
        h("h1", null, "How to play"),
        h("p", { class: "muted" }, "Try it: you are Amber, and move first."),
      ),
      h("button", { class: "icon-button", "aria-label": "Start again", onclick: restart }, icon("shuffle")),
    ),
    table.board.element,
    table.prompt,
  );
}
