// A game's boards, under its name and a way to play it.

import { allBoards } from "../sdk/boards.js";
import { h } from "../ui/dom.js";
import { playUrl } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { emblem } from "./emblem.js";

/** @param {import("../ui/games.js").Game} game @param {{argument: string, signal: AbortSignal}} visit */
export function boardsScreen(game, visit) {
  return h(
    "div",
    { class: "stack narrow" },
    h(
      "header",
      { class: "game-heading" },
      emblem(game),
      h(
        "div",
        null,
        h("h1", null, h("bdi", null, game.title)),
        h("p", { class: "muted small" }, game.best === "low" ? "The lowest score wins" : "The highest score wins"),
      ),
      game.page && h("a", { class: "button slim primary", href: playUrl(game) }, icon("play"), "Play"),
    ),
    allBoards(game, visit),
  );
}
