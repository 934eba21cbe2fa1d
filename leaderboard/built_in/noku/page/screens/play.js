// A round from its countdown to its result, for practice or for the board.

import { BadInput, NOKU, readRoom } from "../../../../rules/index.js";
import { holdTaps } from "../../../../static/sdk/taps.js";
import { h, show } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { go } from "../../../../static/ui/router.js";
import { replayPath } from "../../../../static/ui/replay-links.js";
import { openSheet } from "../../../../static/ui/sheet.js";
import { playSound, soundSwitch } from "../../../../static/ui/sound.js";
import { toast } from "../../../../static/ui/toast.js";
import { Arena } from "../arena.js";
import { levelAndSeed } from "../game.js";
import { looksEarned } from "../look-picker.js";
import { badge, deadEnd } from "../parts.js";
import { countOnce, outcomeOf } from "../profile.js";
import { LEVEL_NAMES, REFUSALS } from "../wording.js";
import { replayScreen } from "./replay.js";

const LAST_TAPS_MS = 700;
const HEADLINES = { win: "You win!", draw: "A draw", loss: "The bot wins", unknown: "No result" };

/** A practice round that has just been started, on its way to its screen. */
let freshPractice = null;

const choiceOf = ({ level, room }) => (room ? { room } : { level });

export function openRound(round) {
  if (round.kind === "ranked") return go(`round/${round.id}`);
  freshPractice = round;
  go(`practice/${round.setup.room ?? round.setup.level}`);
}

/** The argument is a level, or a room's code. A link starts a round, but a reload or Back does not. */
export function practiceScreen(game, { argument, signal }) {
  let options;
  try {
    options = NOKU.levels.includes(argument) ? { level: argument } : { room: readRoom(argument).code };
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    return deadEnd("Nothing to practise here", error.message, "#/", "Pick a level");
  }
  const starting = freshPractice ?? (!history.state?.started && game.practice(options));
  freshPractice = null;
  history.replaceState({ ...history.state, started: true }, "");
  if (starting) return later(starting, (round) => play(game, round, signal));
  return h(
    "div",
    { class: "stack narrow" },
    h("h1", null, `Practice · ${LEVEL_NAMES[levelAndSeed(options).level]}`),
    h("p", { class: "muted" }, "Start a round when you are ready."),
    game.starter(openRound, { options, signal }),
  );
}

/** The argument is a ticket's id. A round that is no longer pending may be on the board. */
export const roundScreen = (game, visit) =>
  later(game.resume(visit.argument), (round) => (round ? play(game, round, visit.signal) : replayScreen(visit)));

function later(coming, draw) {
  const screen = h("div");
  Promise.resolve(coming).then((round) => show(screen, draw(round)));
  return screen;
}

/** They show once the round is on a board. */
function boardLinks(round) {
  const { level, room } = round.setup;
  const link = (href, label) => h("a", { class: "button", href }, label);
  const links = h(
    "div",
    { class: "row fill" },
    link(room ? `#/room/${room}/me` : `#/boards/${level}/me`, "See the board"),
    link(`#/replay/${replayPath(round.id, room)}`, "Watch replay"),
  );
  round.onChange(({ verdict }) => (links.hidden = !verdict || verdict.total === null));
  return links;
}

function play(game, round, signal) {
  const { kind, event, setup } = round;
  const mode = kind === "practice" ? "Practice" : event ? "Event" : setup.room ? "Room" : "Ranked";
  const again = game.starter(openRound, { options: choiceOf(setup), event, beside: round, signal });
  const panel = round.panel();
  const arena = new Arena({ name: "You", caption: `${mode} · ${LEVEL_NAMES[levelAndSeed(setup).level]}`, onPick });
  const aside = h(
    "div",
    { class: "stack aside" },
    h("h1", { class: "spoken" }, `${mode} round`),
    panel,
    legend(),
  );
  const screen = h("div", { class: "columns stage playing" }, arena.element, aside);
  const keys = new AbortController();

  async function onPick(tile) {
    const rule = await round.play(tile);
    if (rule === null) playSound("move");
    if (!REFUSALS[rule]) return;
    arena.tiles.refuse(tile);
    arena.say(REFUSALS[rule]);
  }

  function end() {
    keys.abort();
    arena.tiles.element.inert = true;
    screen.classList.replace("playing", "ended");
    show(aside, result(round, panel, kind === "ranked" && !event && boardLinks(round), again));
    // A last tap, or a last press of Enter, must not land on a button that has just appeared.
    aside.querySelector("h1").focus({ preventScroll: true });
    aside.style.pointerEvents = "none";
    setTimeout(() => aside.style.removeProperty("pointer-events"), LAST_TAPS_MS);
  }

  arena.tiles.takeKeys(Math.max(round.view.indexOf("B"), 0), keys.signal);
  const hasAgreed = kind === "ranked" ? warnOnLeaving(keys.signal) : () => true;
  signal.addEventListener("abort", () => {
    if (!hasAgreed() && round.phase !== "ended") toast("Your ranked round is still running. Go back to it under Play.");
    round.leave();
    keys.abort();
  });
  round.onChange(({ state, elapsedMs, phase }) => {
    arena.draw(state.round, state.flips.splice(0), elapsedMs);
    if (phase === "ended" && !keys.signal.aborted) end();
  });
  return screen;
}

/** Asks before any link is followed, until `signal` aborts. Gives a way to tell whether the player has agreed. */
function warnOnLeaving(signal) {
  let agreed = false;

  function ask(click) {
    const link = click.target.closest("a[href]");
    if (!link || click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    function leave() {
      agreed = true;
      sheet.close();
      location.assign(link.href);
    }
    const sheet = openSheet(
      "Leave this round?",
      h("p", { class: "muted" }, "The clock runs on, and the bot plays on without you. The round still counts, most likely as a loss."),
      h("button", { class: "button primary", onclick: () => sheet.close() }, "Play on"),
      h("button", { class: "button", onclick: leave }, "Leave anyway"),
    );
    holdTaps(sheet.element);
    signal.addEventListener("abort", sheet.close);
  }

  addEventListener("click", ask, { signal });
  return () => agreed;
}

const legend = () =>
  h(
    "div",
    { class: "stack legend" },
    h(
      "ul",
      null,
      h("li", null, h("span", { class: "tile open", "data-owner": "empty" }), "You can flip it"),
      h("li", null, h("span", { class: "tile guarded", "data-owner": "coral" }), "Guarded"),
    ),
    h(
      "p",
      { class: "muted small keys" },
      "Click a tile, or move with the arrow keys and flip with Enter or Space.",
    ),
    h("div", { class: "spread" }, h("a", { class: "quiet-link", href: "#/" }, icon("close"), "Leave"), soundSwitch()),
  );

/** It names no winner until it is known which flips count. */
function result(round, ...actions) {
  const headline = h("h1", { tabindex: -1 }, "Time is up");
  const earned = h("div", { class: "stack" });
  const section = h("section", { class: "stack result" }, headline, actions, earned);
  let shown;
  round.onChange(() => {
    if (!round.final || shown === round.state) return;
    shown = round.state;
    const { result: verdict, score, opponent_score } = outcomeOf(round);
    const { badges } = countOnce(round);
    section.className = `stack result ${verdict}`;
    show(
      headline,
      HEADLINES[verdict],
      score !== null && h("span", { class: "spoken" }, ` ${score} tiles to ${opponent_score}.`),
    );
    show(
      earned,
      badges.length > 0 && [
        h("h2", { class: "eyebrow" }, badges.length > 1 ? "New badges" : "New badge"),
        h(
          "ul",
          { class: "badges" },
          badges.map((id) => badge(id, true)),
        ),
        looksEarned(badges),
      ],
    );
  });
  return section;
}
