// The screen that lists events or tournaments: those that are open, those that are past, and the player's own.

import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { pager, pastTheEnd } from "../../ui/pager.js";
import { segments } from "../../ui/period-board.js";
import { watched } from "./watched.js";
import { NAMES } from "./wording.js";

/** @typedef {import("./types.js").Kind} Kind */

const LISTS = { open: "Open", past: "Past", mine: "Mine" };

/** @param {Kind} kind @param {string} argument @param {(which: import("./types.js").ListName) => unknown} draw */
export function listsScreen(kind, argument, draw) {
  const which = argument === "past" || argument === "mine" ? argument : "open";
  const { all, make } = NAMES[kind];
  return h(
    "div",
    { class: "stack" },
    h("header", { class: "spread wrapping" }, h("h1", null, all), h("a", { class: "button slim primary", href: `#/new-${kind}` }, make)),
    segments(`Which ${kind}s`, Object.entries(LISTS).map(([each, label]) => [label, `#/${kind}s/${each}`, each === which])),
    draw(which),
  );
}

/**
 * A list that keeps itself up to date. `signIn` stands in where `load` gives null, and `nothing` for an empty list.
 * @template {{total: number, size: number}} Page
 * @param {object} list
 * @param {(page: string) => Promise<Page | null>} list.load
 * @param {(found: Page) => unknown[]} list.rows
 * @param {(found: Page) => number[]} [list.moments]
 * @param {string} list.nothing
 * @param {unknown} [list.signIn]
 * @param {AbortSignal} list.signal
 */
export function pagedList({ load, rows, moments, nothing, signIn, signal }) {
  let page = 1;
  /** @param {number} to */
  function turnTo(to) {
    page = to;
    list.refresh();
  }
  /** @param {Page | null} found */
  function draw(found) {
    if (!found) return signIn;
    const [{ total, size }, shown] = [found, rows(found)];
    if (!total) return h("p", { class: "panel muted centre" }, nothing);
    if (!shown.length) return pastTheEnd(found, turnTo);
    return [rowList(shown), pager({ first: (page - 1) * size + 1, count: shown.length, total, size }, turnTo)];
  }
  const list = watched({ load: () => load(`${page}`), draw, moments: (found) => (found && moments?.(found)) ?? [], signal });
  return list.element;
}

/** @param {unknown[]} rows */
export const rowList = (rows) => h("ul", { class: "event-list" }, rows);

/** @param {{href: string, emblem: Node, title: string, lines: unknown[]}} row */
export const row = ({ href, emblem, title, lines }) =>
  h(
    "li",
    null,
    h(
      "a",
      { class: "option", href },
      emblem,
      h("span", null, h("strong", null, h("bdi", null, title)), lines.map((line) => line && h("small", null, line))),
      icon("forward"),
    ),
  );
