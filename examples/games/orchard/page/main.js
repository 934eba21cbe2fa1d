// Orchard's page. Aiming happens here alone: the log holds only where and when each fruit was let go.

import { connect } from "/sdk.js";
import { Crate, drawNext } from "./crate.js";

/** @typedef {import("/sdk.js").Round<unknown, import("./crate.js").View>} Round */

const HEADINGS = new Map(Object.entries({ ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 }));
const DROP_KEYS = ["Space", "ArrowDown", "KeyS"];
const AIM_PER_TICK = 5;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLCanvasElement} */ (document.querySelector(selector));
const stage = find("#stage");
const crate = new Crate(find("#crate"));
/** @type {Round | undefined} */
let round;
let aim = 0;
let heading = 0;
/** The finger or button that is down. @type {number | null} */
let pointer = null;
/** A drop that waits for its fruit to be ready. @type {number | null} */
let wanted = null;

const isLive = () => round !== undefined && round.kind !== "replay" && round.phase !== "ended";

/** @param {number} x */
function aimAt(x) {
  if (round) aim = Math.max(0, Math.min(round.view.crate.width, Math.round(x)));
}

function drop() {
  if (isLive() && round?.phase === "playing") wanted = aim;
  dropIfReady();
}

function dropIfReady() {
  if (wanted === null || round?.view.reload !== 0) return;
  const x = wanted;
  wanted = null;
  round.play(x);
}

stage.addEventListener("pointerdown", (event) => {
  if (!isLive() || event.button !== 0) return;
  pointer = event.pointerId;
  aimAt(crate.xOf(event));
});
addEventListener("pointermove", (event) => {
  if (event.pointerId === pointer || event.pointerType === "mouse") aimAt(crate.xOf(event));
});
addEventListener("pointerup", (event) => {
  if (event.pointerId !== pointer) return;
  pointer = null;
  drop();
});
addEventListener("pointercancel", () => (pointer = null));
stage.addEventListener("contextmenu", (event) => isLive() && event.preventDefault());
addEventListener("keydown", (event) => {
  // Keys on the SDK's buttons and sheets are theirs.
  if (!isLive() || (event.target !== stage && event.target !== document.body)) return;
  if (DROP_KEYS.includes(event.code) || HEADINGS.has(event.code)) event.preventDefault();
  if (DROP_KEYS.includes(event.code) && !event.repeat) drop();
  heading = HEADINGS.get(event.code) ?? heading;
});
addEventListener("keyup", (event) => HEADINGS.get(event.code) === heading && (heading = 0));
addEventListener("blur", () => (heading = 0));

/** A screen reader speaks the banner on each write. @param {string} selector @param {string | number} text */
function write(selector, text) {
  if (find(selector).textContent !== String(text)) find(selector).textContent = String(text);
}

/** @param {Round} round */
function bannerOf({ phase, over, elapsedMs, score, status, moves }) {
  if (phase === "countdown") return Math.ceil(-elapsedMs / 1000);
  // A move that came too late may yet change the score.
  if (status.stage === "checking") return "…";
  if (phase === "ended") return `${over ? "Full!" : "Time!"} ${score} points`;
  if (status.stage === "playing" && status.tone === "bad") return "No connection!";
  return isLive() && moves.length === 0 ? "Slide to aim, let go to drop" : "";
}

/** @param {Round} round */
function draw(round) {
  const { view, leftMs, kind, phase } = round;
  const seconds = Math.ceil(leftMs / 1000);
  crate.draw(view, phase === "ended" ? null : kind === "replay" ? view.lastX : (wanted ?? aim));
  drawNext(find("#next"), view);
  write("#kind", kind === "practice" ? "Practice" : "Points");
  write("#points", view.points);
  write("#time", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  write("#banner", bannerOf(round));
  find("#time").classList.toggle("short", seconds <= 20);
  find("#banner").classList.toggle("hint", phase === "playing");
}

/** @param {Round} next */
function show(next) {
  round = next;
  [aim, wanted] = [next.view.lastX, null];
  let lastTick = next.tick;
  next.onChange(() => {
    aimAt(aim + heading * AIM_PER_TICK * (next.tick - lastTick));
    lastTick = next.tick;
    stage.classList.toggle("live", isLive());
    dropIfReady();
    draw(next);
  });
}

/** A crate with some fruit in it, to show before the first round. @param {import("./crate.js").View} empty */
function drawSample(empty) {
  const pile = [[9, 100, 370], [7, 331, 401], [4, 224, 431], [6, 247, 307], [5, 349, 286], [3, 173, 260], [1, 20, 280]];
  const fruits = pile.map(([kind, x, y]) => ({ kind, x, y, radius: empty.crate.radii[kind], angle: Math.sin(x) / 2 }));
  crate.draw({ ...empty, held: 3, fruits }, empty.lastX);
  drawNext(find("#next"), empty);
}

const game = await connect();
const still = await game.practice();
drawSample(still.view);
still.leave();
find("header").append(game.account());
find("#menu").replaceChildren(game.menu(show, { stage }));
