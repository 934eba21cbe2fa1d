// The list of live matches.

import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { playerName } from "../../ui/player.js";
import { ratingChip } from "./clocks.js";
import { say } from "./parts.js";
import { poll } from "./polling.js";
import { counted, minutes } from "./wording.js";

/** @typedef {import("./types.js").PageGame} PageGame */
/** @typedef {{id: string, players: import("./types.js").Player[], ratings: (number | null)[], moves: number | null, board: string, clock_ms: number}} Listed */

const REFRESH_MS = 5000;
const UNKNOWN = "The site cannot be reached, so this page cannot tell who is playing now. It keeps trying.";

/**
 * @param {PageGame} game
 * @param {import("./types.js").Visit} visit
 */
export function watchScreen(game, { signal }) {
  const list = h("div", { class: "stack" }, h("p", { class: "empty" }, "Loading…"));
  const trouble = h("p", { class: "notice", role: "status" });

  poll(`${game.routes}/matches`, { everyMs: REFRESH_MS, signal }, (found) => {
    say(trouble, found ? "" : UNKNOWN);
    const focused = list.querySelector("a:focus")?.hash;
    show(list, found && contents(game, found));
    [...list.querySelectorAll("a")].find(({ hash }) => hash === focused)?.focus({ preventScroll: true });
  });
  return h("div", { class: "stack narrow" }, h("h1", null, "Live matches"), trouble, list);
}

/**
 * @param {PageGame} game
 * @param {{total: number, matches: Listed[]}} found
 */
const contents = (game, { total, matches }) => [
  total === 0 && [
    h("p", { class: "empty panel" }, icon("eye"), h("strong", null, "Nobody is playing just now")),
    h("a", { class: "button primary", href: "#/" }, "Start a match"),
  ],
  matches.map((match) => row(game, match)),
  total > matches.length && h("p", { class: "muted centre" }, `The newest ${matches.length} of ${total}.`),
];

/**
 * @param {PageGame} game
 * @param {Listed} match
 */
function row({ screens, moveName, manifest }, { id, players, ratings, moves, board, clock_ms }) {
  const [first, second] = players.map((player, seat) => [
    h("strong", { class: "dotted", style: { "--side": screens.colours[seat] } }, playerName(player)),
    " ",
    ratingChip(ratings[seat]),
  ]);
  const time = `${minutes(Math.min(Math.max(clock_ms, 0), manifest.clock_ms))} played`;
  return h(
    "a",
    { class: "option live-match", href: `#/match/${id}` },
    screens.stillBoard ? h("div", { class: "mini-board" }, screens.stillBoard(board)) : icon("eye"),
    h("span", null, first, " against ", second, h("small", null, moves !== null && `${counted(moves, moveName)} · `, time)),
  );
}
