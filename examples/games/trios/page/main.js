// The page of Trios. The game is hidden, so all that the page knows is its own seat's view.

import { connectMatches } from "/sdk.js";

/**
 * @typedef {{ cards: number[][], kinds: (string | null)[], winner: number | null }} Table
 * @typedef {{ round: number, hand: number[], choice: { card: number, table: number } | null, last: number[] | null, tables: Table[] }} View
 * @typedef {import("/sdk.js").Match<null, View>} Match
 */

const [TRIO, ROUNDS, FACE_DOWN] = [3, 9, 0];
/** The selector after each asks for the plain sign, and not the emoji. */
const SUITS = ["♠\ufe0e", "♥\ufe0e", "♦\ufe0e", "♣\ufe0e"];
const SUIT_NAMES = ["spades", "hearts", "diamonds", "clubs"];
const TABLE_NAMES = ["A", "B", "C"];
/** @type {Record<string, string>} */
const KINDS = { high: "High cards", pair: "Pair", flush: "Flush", run: "Run", triple: "Triple", straight_flush: "Straight flush" };

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const suitOf = (/** @type {number} */ card) => Math.floor(card / 10);
const nameOf = (/** @type {number} */ card) => (card === FACE_DOWN ? "a card face down" : `${card % 10} of ${SUIT_NAMES[suitOf(card)]}`);

/** @type {Match | undefined} */
let match;
/** The card that the player has picked up. @type {number | null} */
let held = null;
/** Each element's last contents. Drawing the same again would repeat its animation, and take its focus. */
const drawn = new WeakMap();

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {Element} parent @param {(Element | string)[]} children */
function fill(parent, children) {
  const contents = children.map((child) => (typeof child === "string" ? child : child.outerHTML)).join();
  if (drawn.get(parent) !== contents) parent.replaceChildren(...children);
  drawn.set(parent, contents);
}

/** @param {number | undefined} card @param {string} mark */
function drawCard(card, mark = "", tag = "span") {
  if (!card) return element(tag, `card ${card === FACE_DOWN ? "down" : "empty"} ${mark}`);
  const face = element(tag, `card ${mark}`, element("span", "", String(card % 10)), element("span", "", SUITS[suitOf(card)]));
  face.dataset.suit = String(suitOf(card));
  return face;
}

/** The player's choice shows at once, before the site has it. @param {Match} match */
const choiceOf = ({ view, sending }) => (sending ? { card: sending[0], table: sending[1] } : view.choice);

const tables = TABLE_NAMES.map((_, table) => {
  const parts = ["kind", "trio", "verdict", "trio", "kind"].map((name) => element("span", name));
  parts.forEach((part) => part.setAttribute("aria-hidden", "true"));
  const words = element("span", "spoken");
  const button = element("button", "table", ...parts, words);
  button.onclick = () => lay(table);
  return { button, parts, words };
});

/** @param {number} table */
function lay(table) {
  if (!match || held === null || tables[table].button.getAttribute("aria-disabled") === "true") return;
  const card = held;
  held = null;
  match.play([card, table]);
}

/** @param {Match} match @param {number} table */
function drawTable(match, table) {
  const { view, seat, myTurn } = match;
  const [{ cards, kinds, winner }, { button, parts, words }, choice] = [view.tables[table], tables[table], choiceOf(match)];
  const [near, far] = [seat ?? 0, 1 - (seat ?? 0)];

  /** @param {number} owner */
  const trio = (owner) =>
    Array.from({ length: TRIO }, (_, place) => {
      if (owner === seat && choice?.table === table && place === cards[owner].length) return drawCard(choice.card, "chosen");
      return drawCard(cards[owner][place], view.last?.[owner] === table && place === cards[owner].length - 1 ? "new" : "");
    });
  const kind = (/** @type {number} */ owner) => [KINDS[kinds[owner] ?? ""] ?? ""];
  const taken = winner === null ? "Tied" : seat === null ? (winner === near ? "▼" : "▲") : winner === near ? "Yours" : "Theirs";
  const verdict = view.round === ROUNDS ? taken : TABLE_NAMES[table];
  [kind(far), trio(far), [verdict], trio(near), kind(near)].forEach((children, part) => fill(parts[part], children));
  const inWords = (/** @type {number} */ owner) => `${match.names[owner]}: ${cards[owner].map(nameOf).join(", ") || "nothing"}.`;
  const result = winner === null ? "" : ` ${match.names[winner]} takes it.`;
  fill(words, [`Table ${TABLE_NAMES[table]}. ${inWords(near)} ${inWords(far)}${result}`]);
  button.setAttribute("aria-disabled", String(!myTurn || held === null || cards[near].length === TRIO));
  button.classList.toggle("won", winner === near);
  button.classList.toggle("lost", winner === far);
}

/** @param {Match} match */
function drawHand(match) {
  const cards = match.view.hand.filter((card) => card !== choiceOf(match)?.card).sort((a, b) => (a % 10) - (b % 10) || a - b);
  const buttons = cards.map((card) => {
    const button = drawCard(card, "", "button");
    button.setAttribute("aria-label", nameOf(card));
    button.onclick = () => pickUp(card);
    return button;
  });
  fill(find("#hand"), match.view.round === ROUNDS ? [] : buttons);
  [...find("#hand").children].forEach((button, place) => {
    button.setAttribute("aria-pressed", String(cards[place] === held));
    button.setAttribute("aria-disabled", String(!match.myTurn));
  });
}

/** @param {number} card */
function pickUp(card) {
  if (!match?.myTurn) return;
  held = card;
  draw(match);
}

/** @param {Match} match */
function news({ view, myTurn, outcome }) {
  if (view.round === ROUNDS || outcome) return "";
  const round = `Round ${view.round + 1} of ${ROUNDS}`;
  return myTurn ? `${round}: pick ${held === null ? "a card" : "its table"}` : round;
}

/** @param {Match} match */
function draw(match) {
  tables.forEach((_, table) => drawTable(match, table));
  drawHand(match);
  fill(find("#news"), [news(match)]);
}

/** @param {Match} next */
function show(next) {
  [match, held] = [next, null];
  match.onChange(draw);
}

/** @param {number[]} move */
const nameMove = ([card, table]) => `${card % 10}${SUITS[suitOf(card)]} to ${TABLE_NAMES[table]}`;

find("#tables").append(...tables.map(({ button }) => button));

const game = await connectMatches();
find("header").append(game.account());
find("#lobby").replaceChildren(game.lobby(show, { stage: find("#stage"), nameMove }));
