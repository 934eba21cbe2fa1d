// What stands beside a score: its stats, and on an overall table how many boards it adds up.

import { formatScore, formatStats } from "./wording.js";

/** @typedef {Pick<import("./index.js").Manifest, "unit" | "decimals" | "stats" | "options" | "overall">} Scoring */
/** @typedef {Record<string, number> | null | undefined} Stats */

/** A score with its stats, for a sentence. @param {Scoring} game @param {{score: number, stats?: Stats}} round */
export function formatResult(game, { score, stats }) {
  const more = formatStats(game, stats);
  return formatScore(game, score) + (more && ` (${more})`);
}

/** How a board's rows show a game's figures. @param {Scoring} game */
export const rowFigures = (game) => ({
  format: (/** @type {number} */ score) => formatScore(game, score),
  details: (/** @type {import("../ui/ranking.js").Row} */ { stats, boards }) =>
    [boards && game.overall && `${boards} of ${game.options[game.overall].length} played`, formatStats(game, stats)].filter(Boolean).join(" · "),
});

/** "Ties go by Time (lowest).", or false. @param {Scoring} game */
export function howTiesGo({ stats = {} }) {
  const ties = Object.entries(stats).flatMap(([name, { title, best }]) => (best ? `${title ?? name} (${best}est)` : []));
  return ties.length > 0 && `Ties go by ${ties.join(", then ")}.`;
}
