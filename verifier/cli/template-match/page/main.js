// The page draws a match and passes on the player's moves. The SDK's lobby does the rest: sign-in, invitations,
// the computer, the clocks, watching, the result, the ladder and replays.

import { connectMatches } from "/sdk.js";

const MARKS = ["X", "O"];

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** Against a person, against the computer or replayed: all are drawn alike. @type {import("/sdk.js").Match | undefined} */
let match;

// `play` adds the time and the seat to a move, and leaves out one that the rules refuse.
const cells = Array.from({ length: 9 }, (_, cell) => Object.assign(document.createElement("button"), { onclick: () => match?.play(cell) }));

/** `view` is what `view` in rules.js gives for this seat. @param {import("/sdk.js").Match} match */
function draw({ view }) {
  cells.forEach((button, cell) => {
    button.textContent = MARKS[view.cells[cell]] ?? "";
    button.className = view.line?.includes(cell) ? "line" : "";
    button.setAttribute("aria-label", `Cell ${cell + 1}: ${button.textContent || "free"}`);
  });
}

/** @param {import("/sdk.js").Match} next */
function show(next) {
  match = next;
  match.onChange(draw);
}

const game = await connectMatches();
const stage = find("#stage");
stage.append(...cells);
document.title = find("h1").textContent = game.manifest.title;
find("header").append(game.account());
find("main").append(game.lobby(show, { stage, sides: MARKS, nameMove: ([cell]) => String(cell + 1) }));
