// Orbit's page: the one button, and the figures above the sky.

import { connect } from "/sdk.js";
import { Sky } from "./sky.js";

/** @typedef {import("/sdk.js").Round<unknown, import("./sky.js").View>} Round */

const KEYS = ["Space", "ArrowUp", "KeyW"];

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const stage = find("#stage");
const rival = /** @type {HTMLSelectElement} */ (find("#rival"));
const sky = new Sky(/** @type {HTMLCanvasElement} */ (find("canvas")));
/** The keys and fingers that are down. @type {Set<string | number>} */
const holding = new Set();
/** @type {Round | undefined} */
let round;
/** A posted round that flies beside it. @type {import("/sdk.js").Ghost<unknown, import("./sky.js").View> | null} */
let ghost = null;

const isLive = () => round !== undefined && round.kind !== "replay" && round.phase !== "ended";

function steer() {
  stage.classList.toggle("held", holding.size > 0);
  round?.play(holding.size > 0 ? 1 : 0);
}

/** @param {Event} event @param {string | number} source */
function press(event, source) {
  // A key that is still down at the end must not scroll the result away.
  if (isLive() || holding.has(source)) event.preventDefault();
  if (!isLive() || holding.has(source)) return;
  holding.add(source);
  steer();
}

/** @param {string | number} source */
function release(source) {
  if (holding.delete(source)) steer();
}

stage.addEventListener("pointerdown", (event) => event.button === 0 && press(event, event.pointerId));
stage.addEventListener("contextmenu", (event) => isLive() && event.preventDefault());
addEventListener("pointerup", (event) => release(event.pointerId));
addEventListener("pointercancel", (event) => release(event.pointerId));
addEventListener("keydown", (event) => KEYS.includes(event.code) && press(event, event.code));
addEventListener("keyup", (event) => release(event.code));
addEventListener("blur", () => holding.forEach(release));

/** A screen reader speaks the banner on each write. @param {string} selector @param {string | number} text */
function write(selector, text) {
  if (find(selector).textContent !== String(text)) find(selector).textContent = String(text);
}

/** @param {Round} round */
function bannerOf({ phase, over, elapsedMs, score, status }) {
  if (phase === "countdown") return Math.ceil(-elapsedMs / 1000);
  // A move that came too late may yet change the score.
  if (status.stage === "checking") return "…";
  return phase === "ended" ? `${over ? "" : "Time! "}${score} points` : "";
}

/** @param {Round} round */
function draw(round) {
  const { view, tick, leftMs, kind, status } = round;
  const warning = status.stage === "playing" && status.tone === "bad" ? "No connection! " : "";
  const seconds = Math.ceil(leftMs / 1000);
  sky.draw(view, tick, ghost && !ghost.ended ? ghost.view : undefined);
  write("#points", view.points);
  write("#worth", 10 * Math.min(view.streak + 1, 5));
  write("#shields", view.shields);
  write("#time", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  write("#banner", bannerOf(round));
  write("#pad", isLive() ? `${kind === "practice" ? "Practice. " : warning}Hold to climb` : "The round is over");
  stage.classList.toggle("live", isLive());
}

/** The round goes on without a ghost that does not load. */
async function callGhost() {
  const [beside, who] = [round, rival.value];
  ghost = null;
  const found = beside && who && isLive() ? await game.ghost(beside, who).catch(() => null) : null;
  if (!found || !round || beside !== round || who !== rival.value) return;
  ghost = found;
  draw(round);
}

/** @param {Round} next */
function show(next) {
  let phase = "";
  round = next;
  callGhost();
  // The pad outlasts its round, so that no button moves to where a thumb is still tapping.
  find("#pad").hidden = !isLive();
  round.onChange(draw);
  round.onChange(() => {
    if (next.phase === phase) return;
    phase = next.phase;
    // The button may be held through the countdown, or have been down when the page was reloaded.
    if (phase === "playing" && document.hasFocus()) steer();
  });
}

const game = await connect();
const still = await game.practice({}, { seed: 3 });
sky.draw(still.view, 0);
still.leave();
rival.append(...game.friends().map(({ name, wallet }) => new Option(name, wallet)));
rival.addEventListener("change", callGhost);
find("header").append(game.account());
find("#menu").replaceChildren(game.menu(show, { stage }));
