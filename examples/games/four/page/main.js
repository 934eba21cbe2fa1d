// The page of Four in a Row. It draws a view and passes on taps, and the SDK's lobby does the rest.

import { connectMatches } from "/sdk.js";

/** @typedef {{ columns: number[][], last: number | null, line: number[][] | null }} View */
/** @typedef {import("/sdk.js").Match<unknown, View>} Match */

const [COLUMNS, ROWS] = [7, 6];
const SIDES = ["Red", "Yellow"];

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const stage = find("#stage");
/** @type {Match | undefined} */
let match;

/** @param {number} column */
function newColumn(column) {
  const button = Object.assign(document.createElement("button"), { className: "column", onclick: () => match?.play(column) });
  const holes = Array.from({ length: ROWS }, () => Object.assign(document.createElement("span"), { className: "hole" }));
  holes.forEach((hole, row) => hole.style.setProperty("--fall", String(ROWS - row)));
  button.append(...holes);
  return { button, holes };
}

const board = Array.from({ length: COLUMNS }, (_, column) => newColumn(column));

/** @param {Match} match */
function draw({ view: { columns, last, line }, myTurn }) {
  stage.classList.toggle("won", line !== null);
  board.forEach(({ button, holes }, column) => {
    const discs = columns[column];
    button.setAttribute("aria-disabled", String(!myTurn || discs.length === ROWS));
    button.setAttribute("aria-label", `Column ${column + 1}: ${discs.map((seat) => SIDES[seat]).join(", ") || "empty"}`);
    holes.forEach((hole, row) => {
      if (row < discs.length) hole.dataset.seat = String(discs[row]);
      else delete hole.dataset.seat;
      hole.classList.toggle("last", column === last && row === discs.length - 1);
      hole.classList.toggle("line", line?.some(([x, y]) => x === column && y === row) ?? false);
    });
  });
}

/** @param {Match} next */
function show(next) {
  match = next;
  match.onChange(draw);
}

stage.append(...board.map(({ button }) => button));
stage.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (/^[1-7]$/.test(key) && !(ctrlKey || metaKey || altKey)) match?.play(Number(key) - 1);
});

const game = await connectMatches();
find("header").append(game.account());
find("#lobby").replaceChildren(
  game.lobby(show, { stage, sides: SIDES, colours: ["#f2503f", "#ffd23f"], nameMove: ([column]) => String(column + 1) }),
);
