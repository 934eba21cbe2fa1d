// A game's boards and events, on sheets over its own page. Each scrolls by itself, whatever the frame around it does.

import { getJson, siteUrl } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { loaded } from "../../ui/loaded.js";
import { ranking } from "../../ui/ranking.js";
import { replayPath } from "../../ui/replay-links.js";
import { shareLink } from "../../ui/share.js";
import { openSheet } from "../../ui/sheet.js";
import { allBoards } from "../boards.js";
import { EventCard } from "../event-card.js";
import { rowFigures } from "../figures.js";

/** @typedef {import("../index.js").Game} Game */
/** @typedef {{id: string, game: string, title: string, phase: string, listed: boolean, open_to_view: boolean}} Listed */

const REFRESH_MS = 15_000;

/** @param {Game} game @param {string} rest */
const addressIn = (game, rest) => siteUrl(`/games/${game.manifest.name}/${rest}`);

/** @param {Game} game @param {string} argument as `allBoards` takes it */
export function openBoards(game, argument) {
  const sheet = openSheet(`${game.manifest.title}: boards`);
  let visit = new AbortController();

  /** @param {string} next */
  function draw(next) {
    visit.abort();
    visit = new AbortController();
    sheet.fill(allBoards(game.manifest, { argument: next, signal: visit.signal }, addressIn(game, "boards")));
  }

  sheet.element.addEventListener("click", (/** @type {MouseEvent} */ click) => {
    const next = /** @type {Element} */ (click.target).closest("a")?.hash.match(/^#\/boards\/(.*)/)?.[1];
    if (next === undefined) return;
    click.preventDefault();
    draw(next);
  });
  sheet.closed.then(() => visit.abort());
  draw(argument);
}

/** With the game's other events beneath it. @param {Game} game */
export function openDaily(game) {
  const isOfGame = (/** @type {Listed} */ event) => event.game === game.manifest.name;
  const load = () => Promise.all([getJson("/api/events/today"), getJson("/api/events/open")]);
  sheetUntilClosed("Daily challenge", (signal) =>
    loaded(load, (/** @type {[{dailies: Listed[]}, {events: Listed[]}]} */ [{ dailies }, { events }]) => {
      const [daily, others] = [dailies.find(isOfGame), events.filter(isOfGame)];
      return [
        daily ? eventParts(game, daily, signal) : h("p", { class: "notice" }, "This game has no challenge today."),
        others.length > 0 && h("h2", { class: "eyebrow" }, "More events"),
        others.map(({ id, title }) => h("a", { class: "option", href: siteUrl(`/games#/event/${id}`) }, icon("flag"), h("bdi", null, title))),
      ];
    }),
  );
}

/** @param {Game} game @param {string} id as it stands in an address */
export function openEvent(game, id) {
  sheetUntilClosed("Event", (signal) => loaded(`/api/events/${id}`, (/** @type {Listed} */ event) => eventParts(game, event, signal)));
}

/** @param {string} title @param {(signal: AbortSignal) => unknown} content */
function sheetUntilClosed(title, content) {
  const visit = new AbortController();
  openSheet(title, content(visit.signal)).closed.then(() => visit.abort());
}

/** @param {Game} game @param {Listed} event @param {AbortSignal} signal */
function eventParts(game, { id, game: name, title, phase, listed, open_to_view }, signal) {
  const address = (/** @type {string} */ query) => siteUrl(`/games/${name}/?${query}`);
  const play = h("a", { class: "button primary", href: address(`event=${id}`) }, icon("play"), "Play");
  const offer = h("div", { class: "stack" });
  const card = new EventCard(id, game.format, (canPlay) => show(offer, canPlay && play), signal);
  const table =
    !["coming", "cancelled"].includes(phase) &&
    ranking({
      route: `/api/events/${id}/board`,
      ...rowFigures(game.manifest),
      replayHref: (ticketId) => (open_to_view ? address(`replay=${replayPath(ticketId, listed ? null : id)}`) : null),
      download: false,
      refreshMs: REFRESH_MS,
      signal,
    });
  const onclick = () => shareLink(siteUrl(`/games#/event/${id}`), title);
  return [card.element, offer, table, h("button", { class: "button slim", onclick }, icon("share"), "Share link")];
}
