// Lists of events: on the front page, on the Events screen, and under a daily challenge.

import { emblem } from "../emblem.js";
import { formatScore, listGames } from "../games.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { pager, pastTheEnd } from "../../ui/pager.js";
import { requirePass } from "../../ui/pass.js";
import { segments } from "../../ui/period-board.js";
import { playerName } from "../../ui/player.js";
import { go } from "../../ui/router.js";
import { actionButton, ask, askWithPass } from "./requests.js";
import { watched } from "./watched.js";
import { PHASES, countdown, counted, dayOf, localTime, tries } from "./wording.js";

/** @typedef {import("./types.js").SiteEvent} SiteEvent */
/** @typedef {import("./types.js").Game} Game */
/** @typedef {import("./types.js").EventPage} EventPage */

const LISTS = { open: "Open", past: "Past", mine: "Mine" };
const NOTHING = {
  open: "No community event is coming or running. Make the first.",
  past: "No community event has ended yet.",
  mine: "You have made and joined no event or challenge yet.",
};

/** @param {SiteEvent[]} events */
export const momentsOf = (events) => events.flatMap((event) => [event.starts_at, event.ends_at]);

/** Today's challenges, under the featured events. @param {AbortSignal} signal */
export function todaySection(signal) {
  /** @returns {Promise<[{dailies: SiteEvent[], featured: SiteEvent[]}, Game[]]>} */
  const load = () => Promise.all([ask("/api/events/today"), listGames()]);
  return watched({
    load,
    draw: ([{ dailies, featured }, games]) => [
      featured.length > 0 && [h("h2", { class: "eyebrow" }, "Featured"), eventList(featured, games)],
      dailies.length > 0 && [
        h(
          "div",
          { class: "spread wrapping" },
          h("h2", { class: "eyebrow" }, "Daily challenges"),
          h("p", { class: "muted small" }, "New ones in ", countdown(dailies[0].ends_at)),
        ),
        eventList(dailies, games),
      ],
    ],
    moments: ([{ dailies, featured }]) => momentsOf([...dailies, ...featured]),
    signal,
  }).element;
}

/** @param {import("./types.js").Asked} asked */
export function eventsScreen({ argument, signal }) {
  const which = argument === "past" || argument === "mine" ? argument : "open";
  return h(
    "div",
    { class: "stack" },
    h(
      "header",
      { class: "spread wrapping" },
      h("h1", null, "Events"),
      h("a", { class: "button slim primary", href: "#/new-event" }, "Make an event"),
    ),
    segments(
      "Which events",
      Object.entries(LISTS).map(([each, label]) => [label, `#/events/${each}`, each === which]),
    ),
    which === "open" && [todaySection(signal), h("h2", { class: "eyebrow" }, "Community events")],
    which === "mine" ? ownEvents(signal) : pagedEvents((page) => ask(`/api/events/${which}`, { page }), NOTHING[which], signal),
  );
}

/** It holds the links of unlisted events, so it needs a pass. @param {AbortSignal} signal */
function ownEvents(signal) {
  const { button, failure } = actionButton("", async () => (await requirePass()) && go("events/mine"), "Sign in to see yours");
  return pagedEvents((page) => askWithPass(`/api/events/mine?page=${page}`), NOTHING.mine, signal, [button, failure]);
}

/**
 * @param {(page: string) => Promise<EventPage | null>} loadPage
 * @param {string} nothing What stands in for an empty list.
 * @param {AbortSignal} signal
 * @param {unknown} [signIn] What stands in where there is no list to show.
 */
export function pagedEvents(loadPage, nothing, signal, signIn) {
  let page = 1;
  /** @param {number} to */
  function turnTo(to) {
    page = to;
    list.refresh();
  }
  /** @param {[EventPage | null, Game[]]} answers */
  function draw([found, games]) {
    if (!found) return signIn;
    const { events, total, size } = found;
    if (!total) return h("p", { class: "panel muted centre" }, nothing);
    if (!events.length) return pastTheEnd({ total, size }, turnTo);
    return [eventList(events, games), pager({ first: (page - 1) * size + 1, count: events.length, total, size }, turnTo)];
  }
  const load = () => Promise.all([loadPage(`${page}`), listGames()]);
  const list = watched({ load, draw, moments: ([found]) => momentsOf(found?.events ?? []), signal });
  return list.element;
}

/** @param {SiteEvent[]} events @param {Game[]} games */
const eventList = (events, games) =>
  h(
    "ul",
    { class: "event-list" },
    events.map((event) => games.filter(({ name }) => name === event.game).map((game) => eventLink(event, game))),
  );

/** @param {SiteEvent} event @param {Game} game */
function eventLink(event, game) {
  const { kind, phase, you } = event;
  const isPastDay = kind === "daily" && phase !== "running";
  const facts = [
    kind === "community" && game.title,
    counted(event.players, "players"),
    you?.rank && `you: #${you.rank}`,
    phase === "running" && you?.scores.length && `${tries(you.tries_left)} left`,
    phase === "running" && you?.streak && `${you.streak}-day streak`,
  ];
  return h(
    "li",
    null,
    h(
      "a",
      { class: "option", href: `#/event/${event.id}` },
      emblem(game),
      h(
        "span",
        null,
        h("strong", null, h("bdi", null, isPastDay ? dayOf(event) : event.title)),
        h("small", null, facts.filter(Boolean).join(" · ")),
        (kind !== "daily" || isPastDay) && h("small", null, standing(event, game)),
      ),
      icon("forward"),
    ),
  );
}

/** @param {SiteEvent} event @param {Game} game */
function standing({ phase, starts_at, ends_at, leader }, game) {
  if (phase === "coming") return `Starts ${localTime(starts_at)}`;
  if (phase === "running") return ["Ends in ", countdown(ends_at)];
  return phase === "finished" && leader ? `First: ${playerName(leader.player)}, ${formatScore(game, leader.score)}` : PHASES[phase];
}
