// Events in words.

import { formatResult } from "../../sdk/figures.js";

/** @typedef {import("./types.js").SiteEvent} SiteEvent */

/** @param {number} count */
export const tries = (count) => `${count} ${count === 1 ? "try" : "tries"}`;

/** A daily challenge has one name for everybody: its day in UTC. @param {SiteEvent} event */
export const dayOf = (event) => new Date(event.starts_at).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** @param {SiteEvent} event */
export const optionsOf = ({ options, in_a_room }) =>
  in_a_room ? ["in a room"] : Object.entries(options).map(([name, word]) => `${name.replaceAll("_", " ")} ${word}`);

/** @param {SiteEvent} event @param {import("./types.js").Game} game @param {import("./types.js").Part} you */
export function resultInWords(event, game, { best, rank, scores, streak }) {
  const place = `#${rank} of ${event.players}${event.phase === "finished" ? "" : " so far"}`;
  const marks = scores.map((score) => (score === null ? "⬛" : score === best?.score ? "🟨" : "🟦")).join("");
  return [
    event.kind === "daily" ? `${event.title}, ${dayOf(event)}` : event.title,
    best && `${marks} ${formatResult(game, best)}, ${place}`,
    streak && streak > 1 && event.phase === "running" && `${streak} days in a row`,
  ]
    .filter(Boolean)
    .join("\n");
}
