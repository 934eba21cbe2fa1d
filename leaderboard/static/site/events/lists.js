// Lists of events: on the front page, on the Events screen, and under a daily challenge.

import { listsScreen, pagedList, row, rowList } from "../competitions/lists.js";
import { actionButton, ask, askWithPass } from "../competitions/requests.js";
import { watched } from "../competitions/watched.js";
import { PHASES, countdown, counted, localTime } from "../competitions/wording.js";
import { emblem } from "../emblem.js";
import { formatScore } from "../../sdk/wording.js";
import { h } from "../../ui/dom.js";
import { gameNamed } from "../../ui/games.js";
import { requirePass } from "../../ui/pass.js";
import { playerName } from "../../ui/player.js";
import { go } from "../../ui/router.js";
import { dayOf, tries } from "./wording.js";

/** @typedef {import("./types.js").SiteEvent} SiteEvent */
/** @typedef {import("./types.js").Game} Game */
/** @typedef {import("./types.js").EventPage} EventPage */

const NOTHING = {
  open: "No community event is coming or running. Make the first.",
  past: "No community event has ended yet.",
  mine: "You have made and joined no event or challenge yet.",
};

/** @param {SiteEvent[]} events */
export const momentsOf = (events) => events.flatMap((event) => [event.starts_at, event.ends_at]);

/** Today's challenges, under the featured events. @param {AbortSignal} signal */
export function todaySection(signal) {
  /** @returns {Promise<{dailies: SiteEvent[], featured: SiteEvent[]}>} */
  const load = () => ask("/api/events/today");
  return watched({
    load,
    draw: ({ dailies, featured }) => [
      featured.length > 0 && [h("h2", { class: "eyebrow" }, "Featured"), rowList(featured.map(eventRow))],
      dailies.length > 0 && [
        h(
          "div",
          { class: "spread wrapping" },
          h("h2", { class: "eyebrow" }, "Daily challenges"),
          h("p", { class: "muted small" }, "New ones in ", countdown(dailies[0].ends_at)),
        ),
        rowList(dailies.map(eventRow)),
      ],
    ],
    moments: ({ dailies, featured }) => momentsOf([...dailies, ...featured]),
    signal,
  }).element;
}

/** @param {import("./types.js").Asked} asked */
export const eventsScreen = ({ argument, signal }) =>
  listsScreen("event", argument, (which) => [
    which === "open" && [todaySection(signal), h("h2", { class: "eyebrow" }, "Community events")],
    which === "mine" ? ownEvents(signal) : pagedEvents((page) => ask(`/api/events/${which}`, { page }), NOTHING[which], signal),
  ]);

/** It holds the links of unlisted events, so it needs a pass. @param {AbortSignal} signal */
function ownEvents(signal) {
  const { button, failure } = actionButton("", async () => (await requirePass()) && go("events/mine"), "Sign in to see yours");
  return pagedEvents((page) => askWithPass(`/api/events/mine?page=${page}`), NOTHING.mine, signal, [button, failure]);
}

/** @param {(page: string) => Promise<EventPage | null>} load @param {string} nothing @param {AbortSignal} signal @param {unknown} [signIn] */
export const pagedEvents = (load, nothing, signal, signIn) =>
  pagedList({ load, rows: ({ events }) => events.map(eventRow), moments: ({ events }) => momentsOf(events), nothing, signIn, signal });

/** @param {SiteEvent} event */
function eventRow(event) {
  const game = gameNamed(event.game);
  if (!game) return null;
  const { kind, phase, you } = event;
  const isPastDay = kind === "daily" && phase !== "running";
  const facts = [
    kind === "community" && game.title,
    counted(event.players, "players"),
    you?.rank && `you: #${you.rank}`,
    phase === "running" && you?.scores.length && `${tries(you.tries_left)} left`,
    phase === "running" && you?.streak && `${you.streak}-day streak`,
  ];
  const lines = [facts.filter(Boolean).join(" · "), (kind !== "daily" || isPastDay) && standing(event, game)];
  return row({ href: `#/event/${event.id}`, emblem: emblem(game), title: isPastDay ? dayOf(event) : event.title, lines });
}

/** @param {SiteEvent} event @param {Game} game */
function standing({ phase, starts_at, ends_at, leader }, game) {
  if (phase === "coming") return `Starts ${localTime(starts_at)}`;
  if (phase === "running") return ["Ends in ", countdown(ends_at)];
  return phase === "finished" && leader ? `First: ${playerName(leader.player)}, ${formatScore(game, leader.score)}` : PHASES[phase];
}
