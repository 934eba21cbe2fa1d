// Reversi's page. The rules answer a move at once, so the page holds the bot's reply back until the move is seen.

import { connect } from "/sdk.js";

/** @typedef {{ board: string, before_replies: string, legal: number[], replies: number[] }} View */
/** @typedef {import("/sdk.js").Round<unknown, View>} Round */

const REPLY_MS = 600;
/** @type {Record<string, string>} */
const DISCS = { x: "black", o: "white", ".": "empty" };
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @param {number} square */
const nameOf = (square) => `${"abcdefgh"[square % 8]}${Math.floor(square / 8) + 1}`;
/** @param {string} board @param {string} disc */
const count = (board, disc) => board.split(disc).length - 1;

const stage = find("#stage");
const buttons = Array.from({ length: 64 }, (_, square) => newButton(square));
/** @type {Round | undefined} */
let round;
/** The timer that runs while the bot's reply is held back. */
let thinking = 0;

/** @param {number} square */
function newButton(square) {
  const button = Object.assign(document.createElement("button"), {
    tabIndex: -1,
    onclick: () => play(square),
  });
  button.setAttribute("aria-label", nameOf(square));
  button.onkeydown = (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    buttons[(square + ARROWS[event.key] + 64) % 64].focus();
  };
  return button;
}

/** @param {number} square */
function play(square) {
  if (!round || !buttons[square].classList.contains("legal")) return;
  thinking = setTimeout(showReply, REPLY_MS);
  round.play(square);
}

function showReply() {
  thinking = 0;
  if (round) draw(round);
}

/** A screen reader speaks the news on each write. @param {string} selector @param {string | number} text */
function write(selector, text) {
  if (find(selector).textContent !== String(text)) find(selector).textContent = String(text);
}

/** @param {Round} round */
function news({ view: { board, replies }, over, score, phase, kind, moves }) {
  if (thinking) return "…";
  if (over) {
    const lead = count(board, "x") - count(board, "o");
    return `${lead ? `${lead > 0 ? "Black" : "White"} wins` : "A draw"}. The score is ${score}.`;
  }
  if (kind === "replay" || phase === "ended") return "";
  // Until the first move, the replies are those of the opening.
  if (!moves.length) return "Your move.";
  const passed = replies.length > 1 ? "You had to pass. " : "";
  return `${passed}${replies.length ? `White played ${replies.map(nameOf).join(", ")}. ` : ""}Your move.`;
}

/** @param {Round} round */
function draw(round) {
  const { view } = round;
  const board = thinking ? view.before_replies : view.board;
  const legal = thinking || round.kind === "replay" || round.phase === "ended" ? [] : view.legal;
  buttons.forEach((button, square) => {
    const isLegal = legal.includes(square);
    button.dataset.disc = board[square];
    button.tabIndex = isLegal ? 0 : -1;
    button.classList.toggle("legal", isLegal);
    button.classList.toggle("reply", !thinking && round.moves.length > 0 && view.replies.includes(square));
    button.setAttribute("aria-label", `${nameOf(square)}, ${isLegal ? "your move" : DISCS[board[square]]}`);
  });
  write("#black", count(board, "x"));
  write("#white", count(board, "o"));
  write("#news", news(round));
}

/** @param {Round} next */
function show(next) {
  clearTimeout(thinking);
  thinking = 0;
  round = next;
  write("#kind", next.kind);
  write("#level", next.options.level);
  next.onChange(draw);
}

find("#board").append(...buttons);
stage.addEventListener("focus", () =>
  buttons.find((button) => button.tabIndex === 0)?.focus({ preventScroll: true }),
);

const game = await connect();
find("header").append(game.account());
find("#menu").replaceChildren(game.menu(show, { stage, practice: true }));
