// The desk's words and links.

import { h } from "../ui/dom.js";
import { gameNamed } from "../ui/games.js";
import { playerName } from "../ui/player.js";
import { formatScore } from "../sdk/wording.js";

/** @type {Record<import("./types.js").MarkKind, string>} */
export const MARKS = {
  top_place: "Top place",
  report: "Report",
  held_name: "Held name",
  odd_signals: "Odd signals",
  near_copy: "Near copy",
  staged: "Staged?",
};

/** @type {Record<import("./types.js").Action, {label: string, done: string, effect: string}>} */
export const ACTIONS = {
  approve: { label: "Mark as reviewed", done: "Marked as reviewed", effect: "Boards show the mark, and can rank reviewed entries alone." },
  dismiss: { label: "Dismiss", done: "Dismissed", effect: "It leaves the queue, and a held card is shown. Nothing else changes." },
  hide: { label: "Hide", done: "Hid", effect: "It leaves the site until it is restored. Nothing is deleted." },
  remove: { label: "Take out", done: "Took out of a tournament:", effect: "The player leaves this tournament for good. Opponents keep what they scored." },
  restore: { label: "Restore", done: "Restored", effect: "It is shown again, unless another review hides it too." },
  unapprove: { label: "Unmark", done: "Unmarked", effect: "Boards no longer show it as reviewed." },
};

/** @param {number} atMs */
export const when = (atMs) => new Date(atMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {import("./types.js").Item} item */
export function titleOf({ subject: { kind, title, game, score }, players: [player] }) {
  if (kind === "wallet" || kind === "card") return `${kind === "card" ? "Card of" : "Player"} ${playerName(player)}`;
  const known = game && gameNamed(game);
  if (known && score !== null) return `Score ${formatScore(known, score)} in ${game}`;
  const text = { entry: title, event: `event: ${title}`, room: `room: ${title}` }[kind];
  return text[0].toUpperCase() + text.slice(1);
}

/** @param {string} name */
export const caseHref = (name) => `#/case/${encodeURIComponent(name).replace("%3A", ":")}`;

/** @param {string} name @param {unknown} text */
export const caseLink = (name, text) => h("a", { href: caseHref(name) }, text);
