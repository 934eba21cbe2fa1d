// The screens of a match against the computer: the choice of level and side at #/computer, and the match itself.

import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { go } from "../../ui/router.js";
import { wordPicker } from "../../ui/word-picker.js";
import { ComputerMatch, keptMatch, newMatch } from "./computer-match.js";
import { deadEnd, lobbyFrame } from "./parts.js";
import { onceLoaded, present } from "./stage.js";

/** @typedef {import("./types.js").PageGame} PageGame */

const LEVELS = ["easy", "normal", "hard"];
const EITHER = "Either";

/** @param {PageGame} game @param {import("./types.js").Visit} visit */
export function computerScreen(game, { argument, signal }) {
  const [{ computer }, kept] = [game, keptMatch(game)];
  if (!computer) return game.wrap(deadEnd(game, "No computer here", "This game is played between people."));
  if (argument !== "play" || !kept) return game.wrap(choices(game));
  const open = () => ComputerMatch.open(game, computer, kept, signal);
  return onceLoaded(game, signal, open, (match) => (match ? present(match, true) : game.wrap(choices(game))));
}

/** The way back to a match that has not ended. @param {PageGame} game */
export function unfinishedLink(game) {
  const kept = game.computer && keptMatch(game);
  if (!kept || kept.ended) return null;
  const words = h("span", null, h("strong", null, "Back to your game"), h("small", null, `Against the computer, ${kept.level}`));
  return h("a", { class: "option", href: "#/computer/play" }, icon("bolt"), words);
}

/** @param {PageGame} game */
function choices(game) {
  const [{ sides }, last] = [game.screens, keptMatch(game)];
  let [level, side] = [last?.level ?? "normal", sides[last?.seat ?? 0]];

  function start() {
    newMatch(game, side === EITHER ? Math.round(Math.random()) : sides.indexOf(side), level);
    go("computer/play");
  }

  return lobbyFrame(
    game,
    false,
    h("h1", null, "Play the computer"),
    unfinishedLink(game),
    wordPicker("level", LEVELS, level, (word) => (level = word)),
    wordPicker("your side", [...sides, EITHER], side, (word) => (side = word)),
    h("button", { class: "button primary", onclick: start }, icon("play"), "Start"),
    h("p", { class: "muted small" }, `The match is unrated, and its clock waits while you are away. ${game.screens.terms}`),
  );
}
