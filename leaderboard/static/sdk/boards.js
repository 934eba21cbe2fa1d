// All of a game's boards, at #/boards/PERIOD/size=small,level=hard. With `/me` they open around the player.

import { h } from "../ui/dom.js";
import { isPeriod, periodBoard, segments } from "../ui/period-board.js";
import { chosenOptions } from "./options.js";
import { trustNote } from "./trust.js";
import { formatScore } from "./wording.js";

/** @param {string} period @param {Record<string, string>} choice */
function boardHref(period, choice) {
  const pairs = Object.entries(choice).map(([name, word]) => `${name}=${word}`);
  return `#/boards/${period}${pairs.length ? `/${pairs.join(",")}` : ""}`;
}

/**
 * @param {Pick<import("./index.js").Manifest, "name" | "options" | "unit" | "trust">} game
 * @param {{argument: string, signal: AbortSignal}} visit
 * @param {string} [page] The address of the boards' page, where this is another.
 */
export function allBoards(game, { argument, signal }, page = "") {
  const parts = argument.split(/[/,]/);
  const period = parts.find(isPeriod) ?? "all";
  const options = Object.entries(game.options);
  const choice = chosenOptions(game);
  for (const [name, words] of options) choice[name] = words.find((word) => parts.includes(`${name}=${word}`)) ?? choice[name];
  const pickers = options.map(([name, words]) =>
    h(
      "div",
      { class: "option-picker" },
      h("span", { class: "eyebrow", "aria-hidden": "true" }, name.replaceAll("_", " ")),
      segments(
        name,
        words.map((word) => [word, page + boardHref(period, { ...choice, [name]: word }), word === choice[name]]),
      ),
    ),
  );
  return [
    pickers,
    periodBoard(game.name, period, (other) => page + boardHref(other, choice), {
      query: choice,
      format: (score) => formatScore(game, score),
      replayHref: (ticketId) => `${page}#/replay/${ticketId}`,
      aroundMe: parts.includes("me"),
      signal,
    }),
    trustNote(game),
  ];
}
