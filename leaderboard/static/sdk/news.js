// What a round or a match has changed for its player, in the two lines that its end shows.

import { playerName } from "../ui/player.js";
import { Stored } from "../ui/storage.js";
import { counted } from "./live/wording.js";
import { formatScore } from "./wording.js";

/**
 * @typedef {object} News
 * @property {string} title
 * @property {boolean} [isGood]
 * @property {string} [hint]
 * @property {{name: string, figure: string}} [rival] The next player to beat.
 */
/** @typedef {import("./round.js").Round} Round */
/** @typedef {import("./live/types.js").Standing} Standing */

const AT_THE_TOP = "Nobody is ahead of you";

/** @param {number} rank */
const placed = (rank) => `#${rank.toLocaleString()}`;

/** @param {number} places @param {number} rank */
const climb = (places, rank) => `Up ${counted(places, "place")} to ${placed(rank)}`;

/** @param {{best: "high" | "low"}} manifest @param {number} score @param {number} other */
const beats = ({ best }, score, other) => (best === "low" ? score < other : score > other);

/** Keeps this browser's best score for each choice of options, and gives what it was before. @param {Round} round */
export function keepBest({ rules: { manifest }, options, score }) {
  const [stored, key] = [new Stored(`bests-${manifest.name}`, 1, {}), `${new URLSearchParams(options)}`];
  /** @type {Record<string, number>} */
  const bests = stored.get();
  if (score !== null && (!(key in bests) || beats(manifest, score, bests[key]))) stored.set({ ...bests, [key]: score });
  return /** @type {number | undefined} */ (bests[key]);
}

/** @param {Round} round @param {number | undefined} bestBefore @returns {News} */
export function practiceNews({ rules: { manifest }, score }, bestBefore) {
  const hint = manifest.archived ? "" : "Ranked rounds go on the board";
  if (score === null) return { title: "Not finished", hint };
  if (bestBefore === undefined) return { title: "A score to beat", hint };
  const best = formatScore(manifest, bestBefore);
  return beats(manifest, score, bestBefore) ? { title: "New best!", isGood: true, hint: `It was ${best}` } : { title: `Your best is ${best}`, hint };
}

/** @param {Round} round @returns {News} */
export function rankedNews({ rules: { manifest }, score, verdict, status }) {
  if (!verdict) return { title: { lost: "No place this time", posting: "On its way…" }[/** @type {string} */ (status.stage)] ?? "" };
  const { rank, best, copy, event, progress } = verdict;
  if (!rank || !progress || copy || event?.cancelled) return { title: "Posted" };
  const { bestBefore, placesGained, ahead } = progress;
  const rival = ahead ? { name: ahead.name, figure: formatScore(manifest, ahead.score) } : undefined;
  const next = { rival, hint: rank === 1 ? AT_THE_TOP : "" };
  if (event?.challenge === "won") return { ...next, title: "Challenge won!", isGood: true };
  if (bestBefore === null) {
    const isGood = event?.challenge !== "lost" && (score !== 0 || manifest.best === "low");
    return { ...next, title: `On the board at ${placed(rank)}${isGood ? "!" : ""}`, isGood };
  }
  if (!best) return { ...next, title: `Your best is ${formatScore(manifest, bestBefore)}` };
  return { ...next, title: `New best! ${placesGained ? climb(placesGained, rank) : `Still ${placed(rank)}`}`, isGood: true };
}

/**
 * @param {{own: Standing, ahead?: Standing}} now
 * @param {number | undefined} rankBefore Where the player had one, and it is known.
 * @returns {News}
 */
export function ladderNews({ own: { rank }, ahead }, rankBefore) {
  const next = { rival: ahead && { name: playerName(ahead.player), figure: String(ahead.rating) }, hint: rank === 1 ? AT_THE_TOP : "" };
  if (rankBefore && rank < rankBefore) return { ...next, title: `${climb(rankBefore - rank, rank)}!`, isGood: true };
  return { ...next, title: `${placed(rank)} on the ladder` };
}
