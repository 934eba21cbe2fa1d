// Code's page. In a ranked round it never has the code: it sends a guess, and the verifier answers with the marks.

import { connect } from "/sdk.js";

/** @typedef {import("../rules.js").Guess} Guess */
/** @typedef {import("/sdk.js").Round<import("../rules.js").State | null, { guesses: Guess[] }>} Round */

const PLACES = 4;
const GUESSES = 8;
const DIGITS = [1, 2, 3, 4, 5, 6];

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const [stage, rows, keys, share, daily] = ["#stage", "#rows", "#keys", "#share", "#daily"].map(find);
const result = /** @type {HTMLTextAreaElement} */ (find("#result"));

/** @type {Round | undefined} */
let round;
/** @type {number[]} */
let typed = [];
let isSending = false;
/** What to say in place of the news, until the next key. */
let remark = "";

const isLive = () => round?.kind !== "replay" && round?.phase === "playing";

/** @param {number[]} digits */
function type(digits) {
  if (!isLive() || isSending) return;
  [typed, remark] = [digits.slice(0, PLACES), ""];
  draw();
}

async function guess() {
  if (!round || !isLive() || isSending) return;
  const asked = round;
  isSending = true;
  const rule = typed.length < PLACES ? "not_a_code" : await asked.play(typed);
  if (asked !== round) return;
  isSending = false;
  if (!rule) typed = [];
  remark = rule === "not_a_code" ? "A guess has four digits." : rule === "guessed_before" ? "You have tried that one." : "";
  draw();
}

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} tag @param {number | undefined} digit */
function peg(tag, digit, properties = {}) {
  const element = make(tag, properties, String(digit ?? ""));
  if (digit) element.dataset.digit = String(digit);
  return element;
}

/** @param {Guess} made */
const inWords = ({ in_place, elsewhere }) => `${in_place} in place, ${elsewhere} elsewhere`;

/** @param {number[]} digits @param {Guess | undefined} made */
function row(digits, made) {
  const marks = make("span", {});
  if (made) {
    const kinds = [...Array(made.in_place).fill("in-place"), ...Array(made.elsewhere).fill("elsewhere")];
    marks.append(...(kinds.length ? kinds.map((className) => make("i", { className })) : ["none"]));
    marks.setAttribute("role", "img");
    marks.setAttribute("aria-label", inWords(made));
  }
  return make("li", {}, ...Array.from({ length: PLACES }, (_, place) => peg("b", digits[place])), marks);
}

/** @param {Round} round */
function news({ view: { guesses }, score, state, phase, kind, elapsedMs, status }) {
  const last = guesses.at(-1);
  if (score) return `Cracked in ${guesses.length}: ${game.format(score)}`;
  if (phase === "ended") return `Not cracked.${state ? ` It was ${state.code.join("")}.` : ""}`;
  if (phase === "countdown") return `Starts in ${Math.ceil(-elapsedMs / 1000)}`;
  if (status.tone === "bad") return "Waiting for the connection…";
  if (kind === "replay") return "Replay";
  return remark || (last ? inWords(last) : `${kind === "practice" ? "Practice: guess" : "Guess"} four digits.`);
}

function draw() {
  if (!round) return;
  const { guesses } = round.view;
  const current = isLive() ? guesses.length : -1;
  const look = JSON.stringify([guesses, current, typed]);
  if (rows.dataset.look !== look) {
    rows.dataset.look = look;
    rows.replaceChildren(
      ...Array.from({ length: GUESSES }, (_, at) => row(guesses[at]?.digits ?? (at === current ? typed : []), guesses[at])),
    );
    rows.children[current]?.setAttribute("aria-current", "step");
  }
  keys.hidden = round.phase === "ended";
  share.hidden = !keys.hidden || !guesses.length;
  find("#guess").classList.toggle("ready", typed.length === PLACES);
  // A screen reader speaks the news on each write.
  if (find("#news").textContent !== news(round)) find("#news").textContent = news(round);
}

/** The marks alone, which give no digit away. @param {Round} round */
function resultText({ view: { guesses }, score, event, kind }) {
  const lines = guesses.map(
    ({ in_place, elsewhere }) => "🟢".repeat(in_place) + "🟡".repeat(elsewhere) + "⚫".repeat(PLACES - in_place - elsewhere),
  );
  const link = new URL(event ? `../../../games#/event/${event}` : ".", location.href);
  return [`Code${kind === "practice" ? " (practice)" : ""} ${score ? guesses.length : "X"}/${GUESSES}`, ...lines, link].join("\n");
}

share.onclick = async () => {
  if (!round) return;
  const text = resultText(round);
  try {
    await navigator.share({ text });
  } catch (error) {
    if (/** @type {Error} */ (error).name !== "AbortError") await copy(text);
  }
};

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    share.textContent = "Copied";
  } catch {
    // A plain-http page has no clipboard.
    Object.assign(result, { value: text, hidden: false }).select();
  }
}

/** @param {Round} next */
function show(next) {
  [round, typed, isSending, remark] = [next, [], false, ""];
  rows.hidden = false;
  result.hidden = true;
  share.textContent = "Share result";
  find("#controls").hidden = next.kind === "replay";
  daily.hidden = next.kind !== "practice" || isForEvent;
  next.onChange(draw);
}

keys.prepend(...DIGITS.map((digit) => peg("button", digit, { onclick: () => type([...typed, digit]) })));
find("#erase").onclick = () => type(typed.slice(0, -1));
find("#guess").onclick = guess;
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Backspace") type(typed.slice(0, -1));
  else if (event.key === "Enter" && (event.target === stage || event.target === document.body)) guess();
  else if (DIGITS.includes(Number(event.key))) type([...typed, Number(event.key)]);
  else return;
  // So that Enter guesses, and does not press the key that was last tapped.
  if (isLive()) stage.focus({ preventScroll: true });
});

const isForEvent = new URLSearchParams(location.search).has("event");
const game = await connect();
find("header").append(game.account());
find("#menu").replaceChildren(game.menu(show, { stage, practice: true }));
