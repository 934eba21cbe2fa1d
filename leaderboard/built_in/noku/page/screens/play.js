// A round from its countdown to its result, for practice or for the board.

import { BadInput, NOKU, readRoom } from "../../../../rules/index.js";
import { statusPanel } from "../../../../static/sdk/status-panel.js";
import { h, show } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { go } from "../../../../static/ui/router.js";
import { replayPath } from "../../../../static/ui/replay-links.js";
import { Arena } from "../arena.js";
import { looksEarned } from "../look-picker.js";
import { badge, deadEnd, rankedButton } from "../parts.js";
import { rounds } from "../pending.js";
import { countOnce } from "../profile.js";
import { LEVEL_NAMES, REFUSALS } from "../wording.js";
import { replayScreen } from "./replay.js";

export { randomSeed } from "../../../../static/sdk/rounds.js";

const LAST_TAPS_MS = 700;
const HEADLINES = { win: "You win!", draw: "A draw", loss: "The bot wins" };

/** The mark stays with this entry of the history, through a reload and Back. */
const markStarted = (started) => history.replaceState({ ...history.state, started }, "");

/** The argument is a level, or a room's code. */
export function practiceScreen({ argument, signal }) {
  let setup;
  try {
    setup = NOKU.levels.includes(argument) ? { level: argument } : readRoom(argument);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    return deadEnd("Nothing to practise here", error.message, "#/", "Pick a level");
  }
  const { level, seed, code: room } = setup;

  function choices(label) {
    const ranked = rankedButton("Play ranked", () => (room ? { room } : { level }));
    const onclick = () => {
      markStarted(false);
      go(`practice/${argument}`);
    };
    return [
      h("div", { class: "row fill" }, h("button", { class: "button", onclick }, label), ranked.button),
      ranked.failure,
    ];
  }

  if (history.state?.started) {
    const heading = h("h1", null, `Practice · ${LEVEL_NAMES[level]}`);
    return h(
      "div",
      { class: "stack narrow" },
      heading,
      h("p", { class: "muted" }, "Start a round when you are ready."),
      choices("Practice"),
    );
  }
  markStarted(true);
  const screen = h("div");
  rounds.practice({ level }, seed).then((round) =>
    show(
      screen,
      play(round, "Practice", signal, null, () => choices("Again")),
    ),
  );
  return screen;
}

/** The argument is a ticket's id. A round that is no longer pending may be on the board. */
export function roundScreen({ argument, signal }) {
  const round = rounds.find(argument);
  if (!round || round.head.verdict) return replayScreen({ argument, signal });
  const { level, room } = round.setup;
  const { event } = round;
  const panel = statusPanel(round.attend());

  function afterwards() {
    const again = rankedButton("Play again", () => (event ? {} : room ? { room } : { level }), { event });
    const link = (href, label) => h("a", { class: "button", href }, label);
    const links = h(
      "div",
      { class: "row fill" },
      link(room ? `#/room/${room}` : `#/boards/${level}/me`, "See the board"),
      link(`#/replay/${replayPath(round.id, room)}`, "Watch replay"),
    );
    round.onChange(({ settled, head }) => {
      again.button.classList.toggle("primary", settled);
      links.hidden = Boolean(event) || !head.verdict || head.verdict.total === null;
    });
    return [links, again.button, again.failure];
  }

  return play(round, event ? "Event" : room ? "Room" : "Ranked", signal, panel, afterwards);
}

function play(round, mode, signal, panel, afterwards) {
  const arena = new Arena({ name: "You", caption: `${mode} · ${LEVEL_NAMES[round.setup.level]}`, onPick });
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
    if (!REFUSALS[rule]) return;
    arena.tiles.refuse(tile);
    arena.say(REFUSALS[rule]);
  }

  function end() {
    keys.abort();
    arena.tiles.element.inert = true;
    screen.classList.replace("playing", "ended");
    show(aside, result(round, panel, afterwards()));
    // A last tap, or a last press of Enter, must not land on a button that has just appeared.
    aside.querySelector("h1").focus({ preventScroll: true });
    aside.style.pointerEvents = "none";
    setTimeout(() => aside.style.removeProperty("pointer-events"), LAST_TAPS_MS);
  }

  arena.tiles.takeKeys(Math.max(round.view.indexOf("B"), 0), keys.signal);
  signal.addEventListener("abort", () => {
    round.leave();
    keys.abort();
  });
  round.onChange(({ state, elapsedMs, phase }) => {
    arena.draw(state.round, state.flips.splice(0), elapsedMs);
    if (phase === "ended" && !keys.signal.aborted) end();
  });
  return screen;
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
    h("a", { class: "quiet-link", href: "#/" }, icon("close"), "Leave"),
  );

/** It names no winner until it is known which flips count. */
function result(round, ...actions) {
  const headline = h("h1", { tabindex: -1 }, "Time is up");
  const earned = h("div", { class: "stack" });
  const section = h("section", { class: "stack result" }, headline, actions, earned);
  let shown;
  round.onChange(() => {
    if (round.kind === "ranked" && !round.final) return;
    if (shown === round.state) return;
    shown = round.state;
    const { result: verdict, score, opponent_score } = shown.round.outcome();
    const badges = countOnce(round);
    section.className = `stack result ${verdict}`;
    show(
      headline,
      HEADLINES[verdict],
      h("span", { class: "spoken" }, ` ${score} tiles to ${opponent_score}.`),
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
