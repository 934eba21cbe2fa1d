// Rows of the desk: subjects, of which several can be chosen for one act, and past acts.

import { h, show } from "../ui/dom.js";
import { pager, pastTheEnd } from "../ui/pager.js";
import { keepPlace, keptPlace } from "../ui/place.js";
import { playerCard, playerName, shortAddress } from "../ui/player.js";
import { actButtons } from "./acts.js";
import { asked } from "./session.js";
import { ACTIONS, MARKS, caseLink, titleOf, when } from "./wording.js";

/** @typedef {import("./types.js").Item} Item */

/**
 * A list in pages. Back returns to the page that was open.
 * @param {string} route @param {object} fields @param {(page: any) => unknown} draw
 */
export function paged(route, fields, draw) {
  const element = h("div");
  const place = JSON.stringify([route, fields]);

  /** @param {number} page */
  function turnTo(page) {
    keepPlace(place, page);
    const parts = (/** @type {import("./types.js").Page<unknown>} */ answer) => {
      const { rows, total, size } = answer;
      if (page > 1 && !rows.length) return pastTheEnd({ total: total || 1, size }, turnTo);
      return [draw(answer), pager({ first: (page - 1) * size + 1, count: rows.length, total, size }, turnTo)];
    };
    show(element, asked(route, { ...fields, page }, parts));
  }

  turnTo(keptPlace(place) ?? 1);
  return element;
}

/** @param {Item[]} items */
export function itemList(items) {
  const boxes = items.map(({ subject }) => h("input", { type: "checkbox", "aria-label": `Choose ${subject.name}` }));
  const bar = h("div", { class: "panel desk-bar", role: "group", "aria-label": "Chosen rows", hidden: true });

  function onchange() {
    const chosen = items.filter((_, index) => boxes[index].checked);
    bar.hidden = !chosen.length;
    show(bar, h("strong", null, `${chosen.length} chosen`), actButtons(chosen));
  }

  const rows = items.map((item, index) => h("li", { class: "panel desk-row" }, h("label", null, boxes[index]), summary(item)));
  return h("div", { class: "stack" }, h("ul", { class: "desk-list", onchange }, rows), bar);
}

/** @param {Item} item */
const summary = (item) =>
  h(
    "div",
    { class: "stack tight" },
    h("div", { class: "desk-line" }, h("strong", null, caseLink(item.subject.name, h("bdi", null, titleOf(item)))), states(item)),
    item.players.map(playerCard),
    facts(item),
    markLines(item),
  );

/** @param {Item} item */
export const states = ({ hidden, hidden_through, reviewed }) => [
  (hidden || hidden_through.length > 0) && h("span", { class: "chip" }, "hidden"),
  reviewed && h("span", { class: "chip" }, "reviewed"),
];

/** @param {Item} item */
export function facts({ players, result, accepted_at }) {
  if (accepted_at === null) return null;
  const winner = result && (result === "draw" ? "A draw" : `${playerName(players[result === "win" ? 0 : 1])} won`);
  return h("p", { class: "muted small" }, [winner, when(accepted_at)].filter(Boolean).join(" · "));
}

/** @param {Item} item */
export const markLines = ({ marks, reporters }) => marks.map((mark) => markLine(mark, reporters));

/** @param {import("./types.js").Mark} mark @param {Item["reporters"]} reporters */
const markLine = ({ kind, detail, related }, reporters) =>
  h(
    "p",
    { class: "desk-mark small" },
    h("strong", null, MARKS[kind]),
    " ",
    h("bdi", null, detail),
    " ",
    related && caseLink(related, kind === "report" ? `By ${playerName(reporters[related])}` : "The earlier round"),
  );

/** @param {string | null} moderator */
const moderatorName = (moderator) => (moderator ? (/^moderator:(.+)/.exec(moderator)?.[1] ?? shortAddress(moderator)) : "The operator");

/** @param {import("./types.js").Decision[]} decisions */
export const decisionList = (decisions) =>
  h(
    "ul",
    { class: "desk-list" },
    decisions.map(({ reviewed_at, action, subject, reason, moderator, player }) =>
      h(
        "li",
        { class: "panel stack tight" },
        h("p", null, h("strong", null, ACTIONS[action].done), " ", caseLink(subject, player ? `${subject.startsWith("card:") ? "the card of " : ""}${playerName(player)}` : subject)),
        reason !== "" && h("bdi", null, reason),
        h("p", { class: "muted small" }, `${moderatorName(moderator)} · ${when(reviewed_at)}`),
      ),
    ),
  );
