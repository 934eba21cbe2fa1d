// Scores and times, as a player reads them.

/** @typedef {import("./types.js").Manifest} Manifest */

/** @param {number} number */
const twoDigits = (number) => String(number).padStart(2, "0");

/** `9:41`, or with hours `1:09:41`. @param {number} seconds */
function clockTime(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds % 60)}`;
}

/** @param {number} ms */
export const timeLeft = (ms) => clockTime(Math.ceil(ms / 1000));

/** Exact for every safe integer, which dividing would not be. @param {number} figure @param {number} decimals */
const withDecimals = (figure, decimals) =>
  new Intl.NumberFormat(undefined, { minimumFractionDigits: decimals }).format(/** @type {any} */ (`${figure}e-${decimals}`));

/** A score, or one of a game's stats. @param {{unit?: string, decimals?: number}} kind @param {number} score */
export function formatScore({ unit = "", decimals = 0 }, score) {
  if (unit !== "ms" || decimals) {
    const word = score === 1 && !decimals ? unit.replace(/([^se]|[lv]e)s$/, "$1").replace(/sses$/, "ss") : unit;
    return `${withDecimals(score, decimals)} ${word}`.trim();
  }
  const ms = Math.abs(score);
  return `${score < 0 ? "-" : ""}${clockTime(Math.floor(ms / 1000))}.${String(ms % 1000).padStart(3, "0")}`;
}

/** As `Time 5.851 s · Coins 7`, or "". @param {Pick<Manifest, "stats">} manifest @param {Record<string, number> | null} [stats] */
export const formatStats = ({ stats: kinds = {} }, stats) =>
  Object.entries(kinds)
    .flatMap(([name, kind]) => (stats && Object.hasOwn(stats, name) ? `${kind.title ?? name} ${formatScore(kind, stats[name])}` : []))
    .join(" · ");
