// One subject, at #/case/NAME: why it is marked, its replay and move times, and its players' history.

import { h } from "../ui/dom.js";
import { gameNamed } from "../ui/games.js";
import { playerCard, playerName } from "../ui/player.js";
import { formatStats } from "../sdk/wording.js";
import { actButtons, openAct } from "./acts.js";
import { decisionList, facts, itemList, markLines, paged, states } from "./lists.js";
import { framed, watchLink } from "./replays.js";
import { asked } from "./session.js";
import { caseHref, caseLink, titleOf } from "./wording.js";

/** @typedef {import("./types.js").Case} Case */
/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("../ui/ranking.js").Player} Player */

/** @param {string} title @param {unknown[]} parts */
const section = (title, ...parts) => h("section", { class: "stack narrow" }, h("h2", null, title), parts);

/** @param {import("./types.js").Asked} visit */
export function caseScreen({ argument, signal }) {
  const subject = argument.replace(/%[0-7][0-9a-f]/gi, decodeURIComponent);
  /** @param {Case} found */
  const draw = ({ item, verdict, moves, decisions, places }) => [
    overview(item),
    places.length > 0 && section(item.subject.kind === "wallet" ? "Tournaments" : "Players", places.map((place) => placeRow(place, item))),
    verdict && moves && !signal.aborted && evidence({ item, verdict, moves }, signal),
    decisions.length > 0 && section("Earlier acts", decisionList(decisions)),
    item.players.map(history),
  ];
  return asked("case", { subject }, draw);
}

/** @param {Item} item */
const overview = (item) =>
  h(
    "section",
    { class: "stack narrow" },
    h("header", { class: "desk-line" }, h("h1", null, h("bdi", null, titleOf(item))), states(item)),
    h("div", { class: "panel stack tight" }, h("code", null, item.subject.name), facts(item), markLines(item)),
    item.hidden_through.map((name) => h("p", { class: "notice" }, "It is hidden along with ", caseLink(name, name), ".")),
    h("div", { class: "desk-line" }, actButtons([item])),
    item.players.map((player) => owner(player, item.subject.kind)),
  );

/** @param {Player} player @param {string} kind The subject's. */
function owner(player, kind) {
  const open = (/** @type {string} */ name, /** @type {string} */ text) => h("a", { class: "button slim", href: caseHref(name) }, text);
  return h(
    "div",
    { class: "panel desk-line" },
    playerCard(player),
    kind !== "wallet" && open(player.wallet, "Player"),
    kind !== "card" && player.card && open(`card:${player.wallet}`, "Card"),
  );
}

/** @param {import("./types.js").Place} place @param {Item} item */
function placeRow({ tournament, title, player }, { subject }) {
  const onclick = () => openAct("remove", [{ name: tournament, title }, { name: player.wallet, title: playerName(player) }]);
  const other = subject.kind === "wallet" ? caseLink(tournament, h("bdi", null, title)) : playerCard(player);
  return h("div", { class: "panel spread wrapping" }, other, h("button", { class: "button slim", onclick }, "Take out"));
}

/** @param {import("./types.js").Played} played @param {AbortSignal} signal */
function evidence(played, signal) {
  const original = played.item.marks.find(({ kind }) => kind === "near_copy")?.related;
  const signals = Object.entries(played.verdict.signals).map(([name, value]) =>
    h("div", null, h("dt", null, name.replaceAll("_", " ")), h("dd", null, value.toLocaleString())),
  );
  const game = gameNamed(played.verdict.game);
  return [
    game && played.verdict.stats && section("Stats", h("p", { class: "panel" }, formatStats(game, played.verdict.stats))),
    watchLink(played),
    framed(played, signal, true),
    signals.length > 0 && section("Signals", h("dl", { class: "panel desk-signals" }, signals)),
    original && section("Move times of the earlier round", asked("case", { subject: original }, (earlier) => framed(earlier, signal, false))),
  ];
}

/** @param {Player} player */
function history(player) {
  const draw = (/** @type {import("./types.js").Page<Item>} */ { rows }) => (rows.length ? itemList(rows) : h("p", { class: "muted" }, "No entries."));
  return section(`History of ${playerName(player)}`, paged("entries", { subject: player.wallet }, draw));
}
