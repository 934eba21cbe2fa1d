// Hands a match to the game's page, and lays the ready-made parts out around the page's stage.

import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { tryAgain } from "../../ui/loaded.js";
import { reportIfOfRules } from "../../ui/rule-errors.js";
import { openSheet } from "../../ui/sheet.js";
import { clocks } from "./clocks.js";
import { inPlainWords, say } from "./parts.js";
import { resultPanel } from "./result.js";

/** @typedef {import("./match.js").Match} Match */

/** The result moves the stage down, so it waits for the last move to be seen. */
const LAST_MOVE_MS = 1200;
/** Outside the SDK's shadow roots, there is no style sheet of ours. */
export const COLUMN = { display: "grid", "grid-template-columns": "minmax(0, 1fr)", gap: "8px" };

/**
 * Shows `draw(await load())`, outside the SDK's styles, since it holds the page's own stage.
 * @template Loaded
 * @param {import("./types.js").PageGame} game @param {AbortSignal} signal
 * @param {() => Promise<Loaded>} load @param {(loaded: Loaded) => unknown} draw
 */
export function onceLoaded(game, signal, load, draw) {
  const place = h("div");
  function ask() {
    show(place, game.wrap(h("p", { class: "empty" }, "Loading…")));
    load().then(
      (loaded) => signal.aborted || show(place, draw(loaded)),
      (error) => show(place, game.wrap(h("div", { class: "stack" }, tryAgain({ message: reportIfOfRules(error) ?? inPlainWords(error) }, ask)))),
    );
  }
  ask();
  return place;
}

/**
 * Gives the match's screen. Once it is on show, the focus goes to the stage, or to the screen's `autofocus`.
 * @param {Match} match @param {boolean} takesFocus
 */
export function present(match, takesFocus) {
  const { onMatch, stage } = match.game.screens;
  const screen = stage ? around(stage, match) : onMatch(match);
  if (!(screen instanceof HTMLElement)) throw new TypeError("Give the lobby a `stage`, or return the match's screen from its callback.");
  if (!stage) match.onChange(() => queueMicrotask(() => offerResult(match)));
  queueMicrotask(() => {
    if (takesFocus) /** @type {HTMLElement | null} */ (stage ?? screen.querySelector("[data-first-focus]"))?.focus({ preventScroll: true });
    if (match.game.isolate) screen.scrollIntoView({ block: "start" });
    // Only now can the page find and measure its stage.
    if (stage && !match.signal.aborted) onMatch(match);
  });
  return screen;
}

/** A result is signed in its part, so a page that has left that out gets it in a sheet. @param {Match} match */
function offerResult(match) {
  if (!match.outcome || match.showsResult || match.kind !== "live" || match.signal.aborted) return;
  match.signal.addEventListener("abort", openSheet("Result", resultPanel(match)).close);
}

/** @param {HTMLElement} stage @param {Match} match */
function around(stage, match) {
  const { wrap, manifest } = match.game;
  const status = h("p", { class: "match-status", role: "status" });
  const back = { live: match.seat === null ? "#/watch" : "#/", computer: "#/", replay: "#/ladder" }[match.kind];
  const heading = h("h1", { class: "spoken" }, `A match of ${manifest.title}`);
  const top = h(
    "div",
    { class: "spread" },
    heading,
    h("a", { class: "icon-button", href: back, "aria-label": "Back" }, icon("back")),
    status,
    match.bareWatchers(),
  );
  const result = h("div", { class: "result-place" });
  const [above, below] = [h("div", { class: "stack tight" }, top, clocks(match)), h("div", { class: "stack tight" }, match.bareControls())];
  let ended = false;

  /** @param {HTMLElement} panel */
  function showResult(panel) {
    if (match.signal.aborted) return;
    top.replaceWith(result);
    show(result, panel);
    panel.focus({ preventScroll: true });
    result.scrollIntoView({ block: "nearest" });
  }

  match.onChange(() => {
    say(status, match.status);
    status.classList.toggle("yours", match.myTurn);
    if (!match.outcome || ended || match.kind === "replay") return;
    ended = true;
    const panel = resultPanel(match);
    if (match.wasSeenPlaying && match.outcome.ending === "over") setTimeout(showResult, LAST_MOVE_MS, panel);
    else queueMicrotask(() => showResult(panel));
  });
  if (match.kind === "replay") below.append(h("div", { class: "stack" }, match.afterwards()));
  match.signal.addEventListener("abort", () => match.game.backstage.append(stage));
  stage.hidden = false;
  stage.tabIndex = -1;
  return h("div", { class: "match-screen", style: COLUMN }, wrap(above), stage, wrap(below));
}
