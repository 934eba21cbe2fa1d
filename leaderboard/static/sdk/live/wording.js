// Numbers and results in words, for any game.

import { formatScore } from "../wording.js";

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number | string} number */
export const withMinus = (number) => String(number).replace("-", "−");

/** With its decimals, or as a time. Two stand side by side, so it has no unit. @param {{unit?: string, decimals?: number}} manifest @param {number} score */
export const bareScore = ({ unit, decimals }, score) => withMinus(formatScore({ unit: unit === "ms" && !decimals ? unit : "", decimals }, score));

/** @param {number} number */
export const withSign = (number) => (number > 0 ? `+${number}` : withMinus(number));

/** @param {number} ms */
export function minutes(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {boolean} witnessed */
export const verifiedNote = (witnessed) =>
  witnessed ? "Verified, with this site as the witness." : "Verified, with both players' signatures.";

export const ARCHIVED = "This game is archived, so it takes no new matches between people. Its ladder and replays stay.";

/** "45 seconds", or "3 minutes". @param {number} ms */
export function inWords(ms) {
  if (ms % 3_600_000 === 0) return counted(ms / 3_600_000, "hour");
  return ms % 60_000 === 0 ? counted(ms / 60_000, "minute") : counted(ms / 1000, "second");
}

/** @param {{players: readonly {change?: number | null}[]}} ended @param {number} seat */
export function ratingChange({ players }, seat) {
  const { change } = players[seat];
  return change == null ? "Unrated" : withSign(change);
}

/** Why a result moved no rating, or "" where it did. @param {import("./types.js").Result} result */
export function unratedNote({ rated, unrated_because }) {
  const why = { unplayed: ": a player never moved", meetings: ": these two have played their rated matches for the day" }[unrated_because ?? ""];
  return rated ? "" : `It is unrated${why ?? ""}.`;
}
