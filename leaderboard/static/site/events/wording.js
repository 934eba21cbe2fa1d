// Events and their times in words. Times are in the player's own zone.

import { formatScore, timeLeft } from "../../sdk/wording.js";
import { h } from "../../ui/dom.js";
import { siteNow } from "./requests.js";

/** @typedef {import("./types.js").SiteEvent} SiteEvent */

const DAY_S = 86_400;

export const PHASES = { coming: "Coming", running: "Running", closing: "Closing", finished: "Finished", cancelled: "Cancelled" };

/** @param {number} count */
export const tries = (count) => `${count} ${count === 1 ? "try" : "tries"}`;

/** @param {number} count @param {string} unit In the plural. */
export const counted = (count, unit) => formatScore({ unit }, count);

/** @param {number} atMs */
export const localTime = (atMs) =>
  new Date(atMs).toLocaleString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: new Date(atMs).getFullYear() === new Date(siteNow()).getFullYear() ? undefined : "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

/** A daily challenge has one name for everybody: its day in UTC. @param {SiteEvent} event */
export const dayOf = (event) => new Date(event.starts_at).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** @param {SiteEvent} event */
export const optionsOf = ({ options, in_a_room }) =>
  in_a_room ? ["in a room"] : Object.entries(options).map(([name, word]) => `${name.replaceAll("_", " ")} ${word}`);

/** @param {number} atMs */
function timeUntil(atMs) {
  const seconds = Math.max(Math.ceil((atMs - siteNow()) / 1000), 0);
  if (seconds < DAY_S) return timeLeft(seconds * 1000);
  return `${counted(Math.floor(seconds / DAY_S), "days")} ${Math.floor((seconds % DAY_S) / 3600)} h`;
}

/** It counts for as long as it is on the page. @param {number} atMs */
export function countdown(atMs) {
  const element = h("span", { class: "time-left", role: "timer" }, timeUntil(atMs));
  const timer = setInterval(() => (element.isConnected ? (element.textContent = timeUntil(atMs)) : clearInterval(timer)), 1000);
  return element;
}

/** @param {SiteEvent} event @param {import("./types.js").Game} game @param {import("./types.js").Part} you */
export function resultInWords(event, game, { best, rank, scores, streak }) {
  const place = `#${rank} of ${event.players}${event.phase === "finished" ? "" : " so far"}`;
  const marks = scores.map((score) => (score === null ? "⬛" : score === best?.score ? "🟨" : "🟦")).join("");
  return [
    event.kind === "daily" ? `${event.title}, ${dayOf(event)}` : event.title,
    best && `${marks} ${formatScore(game, best.score)}, ${place}`,
    streak && streak > 1 && event.phase === "running" && `${streak} days in a row`,
  ]
    .filter(Boolean)
    .join("\n");
}
