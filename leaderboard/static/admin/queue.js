// The queue, at #/queue/KIND, and the history of acts.

import { h, show } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { segments } from "../ui/period-board.js";
import { decisionList, itemList, paged } from "./lists.js";
import { ask } from "./session.js";
import { MARKS, caseHref } from "./wording.js";

/** @template Row @typedef {import("./types.js").Page<Row>} Page */

/** @param {string} title */
const empty = (title) => h("p", { class: "empty panel" }, icon("eye"), h("strong", null, title));

/** @param {import("./types.js").Asked} asked */
export function queueScreen({ argument }) {
  const kind = Object.hasOwn(MARKS, argument) ? argument : "";
  /** @param {Page<import("./types.js").Item> & {backlog: number}} page */
  const draw = ({ rows, total, backlog }) => [
    backlog > 0 && h("p", { class: "notice" }, `Entries that the detectors have yet to see: ${backlog.toLocaleString()}.`),
    total ? [h("p", { class: "eyebrow" }, `${total.toLocaleString()} waiting`), itemList(rows)] : empty("Nothing is waiting"),
  ];
  const kinds = Object.entries({ "": "All", ...MARKS });
  return h(
    "div",
    { class: "stack narrow" },
    h("h1", null, "Queue"),
    lookUp(),
    segments("Marks", kinds.map(([each, text]) => [text, `#/queue/${each}`, each === kind])),
    paged("queue", { kind: kind || null }, draw),
  );
}

export function historyScreen() {
  const draw = (/** @type {Page<import("./types.js").Decision>} */ { rows }) => (rows.length ? decisionList(rows) : empty("No acts yet"));
  return h("div", { class: "stack narrow" }, h("h1", null, "History"), paged("history", {}, draw));
}

function lookUp() {
  const typed = h("input", { name: "subject", required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const results = h("div", { class: "stack", "aria-live": "polite" });
  const fail = (/** @type {string} */ text) => show(results, h("p", { class: "notice bad" }, text));

  /** @param {import("./types.js").Item[]} items */
  function onFound(items) {
    if (items.length === 1) location.hash = caseHref(items[0].subject.name);
    else if (items.length) show(results, itemList(items));
    else fail("No player has that name, and it is no link to a player, a round, a match, a room, an event or a tournament.");
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    ask("search", { subject: typed.value }).then(onFound, (error) => fail(error.message));
  }

  const field = h("label", { class: "field" }, "A name or a link", typed);
  return [h("form", { class: "desk-look-up", onsubmit }, field, h("button", { class: "button" }, "Open")), results];
}
