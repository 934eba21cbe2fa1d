// A game's boards, under its name and a way to play it.

import { allBoards } from "../sdk/boards.js";
import { howTiesGo } from "../sdk/figures.js";
import { h } from "../ui/dom.js";
import { boardsUrl, homeUrl, versionsOf } from "../ui/games.js";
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
        h("p", { class: "muted small" }, `The ${game.best}est score wins`),
      ),
      game.page && !game.archived && h("a", { class: "button slim primary", href: homeUrl(game) }, icon("play"), "Play"),
    ),
    game.description && h("p", { class: "muted" }, game.description),
    game.archived && h("p", { class: "notice" }, "This game is archived. Its boards and replays stay, but it takes no new rounds."),
    allBoards(game, visit),
    howTiesGo(game) && h("p", { class: "muted small centre" }, howTiesGo(game)),
    otherVersions(game),
  );
}

/** @param {import("../ui/games.js").Game} game */
function otherVersions(game) {
  const links = versionsOf(game.name).map((other, place) => {
    const label = `Version ${other.name.split("/")[1]}${place ? "" : ", the newest"}`;
    return other !== game && h("a", { class: "quiet-link", href: boardsUrl(other) }, label);
  });
  return links.length > 1 && h("nav", { class: "spread wrapping", "aria-label": "Other versions" }, links);
}
