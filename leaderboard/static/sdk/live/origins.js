// The way back from a match that its players did not arrange themselves.

import { siteUrl } from "../../ui/api.js";
import { h } from "../../ui/dom.js";

/** @type {Record<string, {label: string, page: string} | undefined>} By an origin's kind. */
const ARRANGERS = { tournament: { label: "Back to the tournament", page: "/games#/tournament" } };

/** Such a match has no rematch, and cannot be cancelled. @param {import("./types.js").State} state */
export const isArranged = ({ origin }) => origin.kind in ARRANGERS;

/** Gives null for any other match. @param {import("./types.js").State} state */
export function wayBack({ origin }) {
  const arranger = ARRANGERS[origin.kind];
  return arranger ? h("a", { class: "button primary", href: siteUrl(`${arranger.page}/${origin.id}`) }, arranger.label) : null;
}
