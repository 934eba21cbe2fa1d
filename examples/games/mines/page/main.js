// Mines' page. In a ranked round it has only the views that the verifier sends, so a cell opens when its answer comes.

import { connect } from "/sdk.js";

/** @typedef {import("/sdk.js").Round<unknown, ReturnType<typeof import("../rules.js").view>>} Round */

const CLOSED = "#";
const MINE = "*";
const HOLD_MS = 350;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const [stage, field, flagging] = ["#stage", "#field", "#flagging"].map(find);

/** @type {Round} */
let round;
/** @type {HTMLButtonElement[]} */
let buttons = [];
/** A letter for each cell, as the view last had it. */
let shown = "";
let width = 0;
let cursor = 0;
/** @type {Set<number>} */
let flags = new Set();
/** The cells that were asked for and are not yet answered. @type {Set<number>} */
let opening = new Set();

const isLive = () => round.kind !== "replay" && round.phase === "playing";
const isFlagging = () => flagging.getAttribute("aria-pressed") === "true";
/** @param {number} cell */
const isUntouched = (cell) => shown[cell] === CLOSED && !flags.has(cell) && !opening.has(cell);

/** The cell that is so many columns and rows away, if there is one. @param {number} cell @param {number[]} step */
function beside(cell, [right, down]) {
  const [column, other] = [(cell % width) + right, cell + right + down * width];
  return column >= 0 && column < width && shown[other] ? [other] : [];
}

/** @param {number} cell */
const around = (cell) =>
  [-1, 0, 1].flatMap((down) => [-1, 0, 1].flatMap((right) => beside(cell, [right, down])));

/** @param {number[]} cells */
async function open(cells) {
  const [asked, waiting] = [round, opening];
  const wanted = cells.filter(isUntouched);
  if (!wanted.length) return;
  wanted.forEach((cell) => waiting.add(cell));
  draw();
  const rule = await asked.play(wanted);
  wanted.forEach((cell) => waiting.delete(cell));
  draw();
  // The move before may have opened one of them meanwhile.
  if (rule === "already_open" && asked === round && wanted.some((cell) => shown[cell] !== CLOSED))
    open(wanted);
}

/** @param {number} cell */
function flag(cell) {
  if (!isLive() || shown[cell] !== CLOSED || !round.moves.length) return;
  if (!flags.delete(cell)) flags.add(cell);
  draw();
  // Flags are no moves, so it is the page that keeps them through a reload.
  history.replaceState({ firstMove: String(round.moves[0]), flags }, "");
}

/** @param {number} cell */
function tap(cell) {
  if (!isLive()) return;
  if (shown[cell] === CLOSED) return isFlagging() && round.moves.length ? flag(cell) : open([cell]);
  const marked = around(cell).filter(
    (other) => shown[other] === MINE || (shown[other] === CLOSED && flags.has(other)),
  );
  if (marked.length === Number(shown[cell])) open(around(cell));
}

/** One cell is in the tab order, and the arrows reach the rest. @param {number} cell */
function moveCursor(cell) {
  buttons[cursor]?.setAttribute("tabindex", "-1");
  cursor = cell;
  buttons[cursor].tabIndex = 0;
}

/** @param {number} cell */
function newButton(cell) {
  const button = Object.assign(document.createElement("button"), { tabIndex: -1 });
  let [timer, held, byMouse] = [0, false, true];
  button.onfocus = () => moveCursor(cell);
  button.onclick = ({ detail }) => (held && detail ? undefined : tap(cell));
  button.onpointerdown = ({ pointerType }) => {
    [held, byMouse] = [false, pointerType === "mouse"];
    if (byMouse || shown[cell] !== CLOSED) return;
    timer = setTimeout(() => {
      held = true;
      flag(cell);
    }, HOLD_MS);
  };
  button.onpointerup = button.onpointercancel = () => clearTimeout(timer);
  // Android makes this of a long press too, and iOS does not.
  button.oncontextmenu = (event) => {
    event.preventDefault();
    if (byMouse) flag(cell);
  };
  return button;
}

stage.addEventListener("focus", () => buttons[cursor]?.focus({ preventScroll: true }));
field.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "f") flag(cursor);
  const step = ARROWS[event.key];
  if (!step) return;
  event.preventDefault();
  const isOnItsSide = getComputedStyle(field).gridAutoFlow === "column";
  for (const cell of beside(cursor, isOnItsSide ? step.toReversed() : step)) buttons[cell].focus();
});
flagging.onclick = () => flagging.setAttribute("aria-pressed", String(!isFlagging()));

/** @param {number} cell */
function lookOf(cell) {
  if (shown[cell] !== CLOSED) return shown[cell] === MINE ? "mine" : shown[cell];
  if (flags.has(cell) || round.over) return "flag";
  return opening.has(cell) ? "opening" : "closed";
}

/** A screen reader speaks the news on each write. @param {string} selector @param {string | number} text */
function write(selector, text) {
  if (find(selector).textContent !== String(text)) find(selector).textContent = String(text);
}

function news() {
  const { score, moves, view, status } = round;
  if (score !== null) return `Cleared in ${game.format(score)}`;
  if (!isLive()) return "";
  // The menu says more, but it may be off the screen.
  if (status.tone === "bad") return "Waiting for the connection…";
  if (!moves.length) return "Open any cell to start.";
  return view.hits ? `Mines hit: ${view.hits}` : "";
}

function draw() {
  const { view, moves, elapsedMs } = round;
  shown = view.rows.join("");
  const looks = buttons.map((_, cell) => lookOf(cell));
  buttons.forEach((button, cell) => {
    if (button.dataset.shows === looks[cell]) return;
    button.dataset.shows = looks[cell];
    button.textContent = Number(looks[cell]) ? looks[cell] : "";
    button.setAttribute(
      "aria-label",
      `${looks[cell]}, row ${Math.floor(cell / width) + 1}, column ${(cell % width) + 1}`,
    );
  });
  const seconds = moves.length ? Math.max(Math.floor((elapsedMs - moves[0][0]) / 1000), 0) : 0;
  field.classList.toggle("cleared", round.over);
  flagging.hidden = !isLive();
  write("#left", view.mines - view.hits - looks.filter((look) => look === "flag").length);
  write("#time", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  write("#penalty", `${view.penalty_ms / 1000} s`);
  write("#news", news());
}

/** @param {Round} next */
function show(next) {
  const { rows } = next.view;
  round = next;
  width = rows[0].length;
  flags = new Set(
    next.kind === "ranked" && history.state?.firstMove === String(next.moves[0]) ? history.state.flags : [],
  );
  opening = new Set();
  buttons = Array.from({ length: width * rows.length }, (_, cell) => newButton(cell));
  field.replaceChildren(...buttons);
  field.style.cssText = `--width: ${width}; --height: ${rows.length}`;
  field.classList.toggle("wide", width > rows.length);
  flagging.setAttribute("aria-pressed", "false");
  moveCursor(Math.floor(rows.length / 2) * width + Math.floor(width / 2));
  const { scrollWidth, scrollHeight, clientWidth, clientHeight } = find("#window");
  find("#window").scrollTo((scrollWidth - clientWidth) / 2, (scrollHeight - clientHeight) / 2);
  write("#kind", next.kind);
  next.onChange(draw);
}

const game = await connect();
find("header").append(game.account());
find("#menu").replaceChildren(game.menu(show, { stage, practice: true }));
