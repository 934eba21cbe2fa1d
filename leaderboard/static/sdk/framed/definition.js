// The definition of a game whose page is unchanged, and is played in a frame.

import { getJson } from "../../ui/api.js";
import { h } from "../../ui/dom.js";
import { Unchecked } from "../log/findings.js";
import { formatScore } from "../wording.js";
import { msOf, pausesOf } from "./log.js";
import { OwnStorage } from "./own-storage.js";
import { FramedPlay } from "./play.js";
import { Stage } from "./stage.js";
import { Watching, playToTheEnd } from "./watching.js";

/** @typedef {import("./types.js").Source} Source */

export const PLAYS_DIFFERENTLY = "The game plays differently in this browser, so this is not quite the round that was verified.";

/** Rounds are played on its `stage`, which the page must show. @param {string} name */
export async function loadPage(name) {
  /** @type {Source} */
  const source = await getJson(`/games/${name}/frame.json`);
  const stage = new Stage(source);
  // With --dev every round is replayed, and only one that starts with nothing saved can be.
  const storage = source.dev ? null : new OwnStorage(name);
  /** @type {import("../types.js").SoloGame} */
  const game = {
    manifest: source.manifest,
    routes: `/api/games/${name}`,
    moveName: "move",
    ticksAhead: 0,
    judge: (setup, moves) => judge(source, setup, moves),
    replay: (played) => picture(source, played),
    pauses: (moves) => [pausesOf(moves)],
    start: () => Promise.reject(new TypeError(`${name} has no rules apart from its page.`)),
    frames: {
      prepare: () => stage.prepare(),
      play: (setup, owner) => new FramedPlay(stage, setup, owner, owner.onMoves ? null : storage),
      watch: (played, onChange) => new Watching(stage, played, onChange),
    },
  };
  return { ...game, stage };
}

/** @param {Source} source @param {import("../types.js").Setup} setup @param {import("../types.js").Move[]} moves */
async function judge(source, setup, moves) {
  const { outcome, diverged_at } = await playToTheEnd(source, setup, moves);
  if (outcome) return { verdict: "accept", outcome };
  if (diverged_at === null) return { verdict: "reject" };
  const second = Math.ceil(msOf(diverged_at) / 1000);
  throw new Unchecked(`In this browser the game goes another way by second ${second}, so it cannot check the round. Try another.`);
}

/** @param {Source} source @param {import("../types.js").Played} played */
function picture(source, played) {
  const stage = new Stage(source);
  const caption = h("p", { class: "muted small centre" }, "Loading…");
  const watching = new Watching(stage, played, () => {
    const { score, state } = watching.play;
    const facts = [formatScore({ unit: "ms" }, watching.elapsedMs()), score !== null && formatScore(source.manifest, score)];
    const trouble = state.differs ? PLAYS_DIFFERENTLY : state.frame === "unreachable" && "The game did not load. Trying again…";
    caption.textContent = trouble || facts.filter(Boolean).join(" · ");
  });
  return { ...watching, element: h("div", { class: "stack tight" }, stage.element, caption) };
}
