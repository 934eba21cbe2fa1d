// A game's board for all time, a week or a day, or its overall table, with the way to the others.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { ranking } from "./ranking.js";

const KINDS = { day: "Day", week: "Week", all: "All time" };
const REFRESH_MS = 30_000;

/** @param {string} text */
export const isPeriod = (text) => /^(overall|all|day|week|\d{4}-W\d\d|\d{4}-\d\d-\d\d)$/i.test(text);

/** @param {string} routes A game's. @param {string} period */
export const boardRoute = (routes, period) => (period === "overall" ? `${routes}/overall` : `${routes}/boards/${period}`);

/** A row of links, of which one is current. @param {string} label @param {[string, string, boolean][]} links */
export const segments = (label, links) =>
  h(
    "nav",
    { class: "segments", "aria-label": label },
    links.map(([text, href, current]) => h("a", { href, "aria-current": current && "page" }, text)),
  );

/**
 * @param {{name: string, overall?: string | null}} game
 * @param {string} period
 * @param {(period: string) => string} hrefOf
 * @param {Omit<import("./ranking.js").Source, "route"> & import("./ranking.js").RowStyle} board
 */
export function periodBoard(game, period, hrefOf, board) {
  const kind = /^o/i.test(period) ? "overall" : /^a/i.test(period) ? "all" : /w/i.test(period) ? "week" : "day";
  return [
    segments(
      "Period",
      Object.entries({ ...KINDS, ...(game.overall && { overall: "Overall" }) }).map(([each, text]) => [text, hrefOf(each), each === kind]),
    ),
    ranking({
      ...board,
      route: boardRoute(`/api/games/${game.name}`, period),
      refreshMs: REFRESH_MS,
      heading: (page) => (kind === "day" || kind === "week") && calendar(kind, page, hrefOf),
    }),
  ];
}

/**
 * @param {"day" | "week"} kind
 * @param {{period: string, earlier: string, later: string | null}} page
 * @param {(period: string) => string} hrefOf
 */
function calendar(kind, { period, earlier, later }, hrefOf) {
  const [year, week] = period.split("-W");
  const name = week
    ? `Week ${Number(week)} of ${year}`
    : new Date(period).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
  /** @param {string | null} to @param {string} label @param {string} picture */
  const step = (to, label, picture) =>
    to
      ? h("a", { class: "icon-button", href: hrefOf(to), "aria-label": label }, icon(picture))
      : h("span", { class: "icon-button absent" });
  return h(
    "div",
    { class: "spread" },
    step(earlier, `The ${kind} before`, "back"),
    h("p", { class: "centre" }, h("strong", null, name), h("span", { class: "muted small" }, " · UTC")),
    step(later, `The ${kind} after`, "forward"),
  );
}
