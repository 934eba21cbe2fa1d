// The page draws a round and passes on the player's moves. The SDK does the rest: sign-in, tickets, the clock,
// the log, posting, the board and replays.

import { connect } from "/sdk.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** A ranked round, practice or a replay: all are drawn alike. @type {import("/sdk.js").Round | undefined} */
let round;

/** `view` is what `view` in rules.js gives. @param {import("/sdk.js").Round} round */
function draw({ view, score, kind }) {
  find("#cells").style.setProperty("--width", view.width);
  find("#cells").replaceChildren(...view.cells.map(drawCell));
  find("#news").textContent = `Score: ${score}. Moves left: ${view.movesLeft}. (${kind})`;
}

/** @param {number} colour */
function drawCell(colour) {
  const cell = document.createElement("div");
  cell.dataset.colour = String(colour);
  cell.textContent = String(colour + 1);
  return cell;
}

/** @param {import("/sdk.js").Round} next */
function show(next) {
  round = next;
  round.onChange(draw);
}

// `play` adds the time to a move, and leaves out one that the rules refuse.
find("#colours")
  .querySelectorAll("button")
  .forEach((button, colour) => (button.onclick = () => round?.play(colour)));
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (/^[1-4]$/.test(key) && !ctrlKey && !metaKey) round?.play(Number(key) - 1);
});

const game = await connect();
document.title = find("h1").textContent = game.manifest.title;
find("header").append(game.account());
find("main").append(game.menu(show, { stage: find("#stage"), practice: true }));
