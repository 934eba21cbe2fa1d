// In a frame or on another site, no link of the SDK's takes the player from the game. Boards, replays and events
// open in place, and all else in a new tab.

import { siteUrl } from "../../ui/api.js";
import { openOutside } from "../../ui/links.js";
import { openBoards, openDaily, openEvent } from "./sheets.js";

/**
 * What can be shown in a game's own page.
 * @typedef {object} Stage
 * @property {(replay: string) => void} watch
 * @property {(event: string) => void} enter
 */
/** @typedef {import("../index.js").Game} Game */

/** The games of this page, by name. @type {Map<string, {game: Game, stage: Stage}>} */
const games = new Map();

/** A page with no menu reads both from its address. @type {Stage} */
const BY_ADDRESS = { watch: (replay) => reloadWith("replay", replay), enter: (event) => reloadWith("event", event) };

const staysInPlace = () => window !== top || !siteUrl("/").startsWith(`${location.origin}/`);

/** @param {Game} game @param {Stage} [stage] */
export const showInPlace = (game, stage = BY_ADDRESS) => void games.set(game.manifest.name, { game, stage });

/** @param {MouseEvent} click */
export function followInPlace(click) {
  const link = click.composedPath().find((each) => each instanceof HTMLAnchorElement);
  const isForNewTab = click.ctrlKey || click.metaKey || click.shiftKey;
  if (!link || !staysInPlace() || click.defaultPrevented || isForNewTab) return;
  const open = openerOf(link.href);
  if (!open) return openOutside(link);
  click.preventDefault();
  link.closest("dialog")?.close();
  open();
}

/** @param {string} href */
function openerOf(href) {
  const root = siteUrl("/");
  const address = href.startsWith(root) ? href.slice(root.length) : "";
  for (const [name, { game, stage }] of games) {
    /** @type {[start: string, open: (rest: string) => void][]} */
    const places = [
      [`games/${name}/?replay=`, stage.watch],
      [`games/${name}/?event=`, stage.enter],
      [`games/${name}/boards#/replay/`, stage.watch],
      [`games/${name}/boards`, (rest) => openBoards(game, rest.replace("#/boards/", ""))],
      [`games#/daily/${name}`, () => openDaily(game)],
      ["games#/event/", (id) => openEvent(game, id)],
    ];
    const [start, open] = places.find(([each]) => address.startsWith(each)) ?? [];
    if (start && open) return () => open(address.slice(start.length));
  }
  return null;
}

/** @param {"replay" | "event"} name @param {string} value */
function reloadWith(name, value) {
  const address = new URL(location.href);
  address.searchParams.delete("replay");
  address.searchParams.set(name, value);
  location.replace(address);
}
