// A game folder's boards, at #/boards/PERIOD/size=small,level=hard.

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isPeriod, periodBoard, segments } from "../ui/period-board.js";
import { emblem } from "./emblem.js";
import { formatScore, playUrl } from "./games.js";

/** @typedef {import("./games.js").Game} Game */

/** @param {string} period @param {Record<string, string>} choice */
function boardHref(period, choice) {
  const pairs = Object.entries(choice).map(([name, word]) => `${name}=${word}`);
  return `#/boards/${period}${pairs.length ? `/${pairs.join(",")}` : ""}`;
}

/** @param {Game} game @param {{argument: string, signal: AbortSignal}} asked */
export function boardsScreen(game, { argument, signal }) {
  const parts = argument.split(/[/,]/);
  const period = parts.find(isPeriod) ?? "all";
  const options = Object.entries(game.options);
  const choice = Object.fromEntries(
    options.map(([name, words]) => [name, words.find((word) => parts.includes(`${name}=${word}`)) ?? words[0]]),
  );
  const pickers = options.map(([name, words]) =>
    h(
      "div",
      { class: "option-picker" },
      h("span", { class: "eyebrow", "aria-hidden": "true" }, name.replaceAll("_", " ")),
      segments(
        name,
        words.map((word) => [word, boardHref(period, { ...choice, [name]: word }), word === choice[name]]),
      ),
    ),
  );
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
    pickers,
    periodBoard(game.name, period, (other) => boardHref(other, choice), {
      query: choice,
      format: (score) => formatScore(game, score),
      replayHref: (ticketId) => `#/replay/${ticketId}`,
      signal,
    }),
  );
}
