// What events and tournaments both say. Times are in the player's own zone.

import { formatScore, timeLeft } from "../../sdk/wording.js";
import { h } from "../../ui/dom.js";
import { siteNow } from "./requests.js";

const DAY_S = 86_400;

export const NAMES = {
  event: { all: "Events", make: "Make an event" },
  tournament: { all: "Tournaments", make: "Make a tournament" },
};
export const PHASES = { coming: "Coming", running: "Running", closing: "Closing", finished: "Finished", cancelled: "Cancelled", too_few: "Called off" };
export const NO_STAKES = "There are no stakes, fees or prizes.";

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
