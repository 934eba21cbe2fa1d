// All of a game's boards, at #/boards/PERIOD/size=small,level=hard. With `/me` they open around the player.

import { h } from "../ui/dom.js";
import { isPeriod, periodBoard, segments } from "../ui/period-board.js";
import { MOST_WORDS_IN_VIEW } from "../ui/word-picker.js";
import { rowFigures } from "./figures.js";
import { chosenOptions } from "./options.js";
import { trustNote } from "./trust.js";

/** @param {string} period @param {Record<string, string>} choice */
function boardHref(period, choice) {
  const pairs = Object.entries(choice).map(([name, word]) => `${name}=${word}`);
  return `#/boards/${period}${pairs.length ? `/${pairs.join(",")}` : ""}`;
}

/**
 * @param {Pick<import("./index.js").Manifest, "name" | "best" | "trust"> & import("./figures.js").Scoring} game
 * @param {{argument: string, signal: AbortSignal}} visit
 * @param {string} [page] The address of the boards' page, where this is another.
 */
export function allBoards(game, { argument, signal }, page = "") {
  const parts = argument.split(/[/,]/);
  const asked = parts.find(isPeriod) ?? "all";
  const summed = /^overall$/i.test(asked) ? game.overall : null;
  const period = asked.replace(/^overall$/i, summed ? "overall" : "all");
  const options = Object.entries(game.options);
  const choice = chosenOptions(game);
  for (const [name, words] of options) choice[name] = words.find((word) => parts.includes(`${name}=${word}`)) ?? choice[name];
  /** @param {[string, string[]]} option */
  const picker = ([name, words]) =>
    optionPicker(
      name,
      words.map((word) => [word, page + boardHref(period, { ...choice, [name]: word }), word === choice[name]]),
    );
  return [
    options.filter(([name]) => name !== summed).map(picker),
    periodBoard(game, period, (other) => page + boardHref(other, choice), {
      ...rowFigures(game),
      query: Object.fromEntries(Object.entries(choice).filter(([name]) => name !== summed)),
      replayHref: (ticketId) => (summed ? null : `${page}#/replay/${ticketId}`),
      download: !summed,
      aroundMe: parts.includes("me"),
      signal,
    }),
    summed && overallNote(summed, game.best),
    trustNote(game),
  ];
}

/** @param {string} name @param {[word: string, href: string, isChosen: boolean][]} links */
function optionPicker(name, links) {
  const label = name.replaceAll("_", " ");
  if (links.length <= MOST_WORDS_IN_VIEW)
    return h("div", { class: "option-picker" }, h("span", { class: "eyebrow", "aria-hidden": "true" }, label), segments(name, links));
  const chosen = links.find(([, , isChosen]) => isChosen)?.[0];
  return h("details", { class: "option-picker" }, h("summary", null, `${label} ${chosen}`), segments(name, links));
}

/** @param {string} option @param {string} best */
const overallNote = (option, best) =>
  h(
    "p",
    { class: "muted small centre" },
    `Each player's best scores on every ${option.replaceAll("_", " ")}, added up.`,
    best === "low" && " Whoever has played more of them comes first.",
  );
