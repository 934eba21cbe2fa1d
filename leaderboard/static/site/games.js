// The site's ranked games, and their addresses.

import { getJson, siteUrl } from "../ui/api.js";

export { formatScore } from "../sdk/wording.js";

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {"high" | "low"} best
 * @property {string} unit
 * @property {Record<string, string[]>} options
 * @property {boolean} hidden
 * @property {boolean} page Whether it can be played here.
 * @property {string | null} [icon]
 * @property {"rules.js" | "rules.wasm"} [rules] A game folder has this.
 */

/** @returns {Promise<Game[]>} */
export const listGames = async () => (await getJson("/api/games")).games;

/** @param {Game} game */
export const playUrl = (game) => siteUrl(game.rules ? `/games/${game.name}/` : "/noku");

/** @param {Game} game */
const screensUrl = (game) => (game.rules ? `${playUrl(game)}boards` : playUrl(game));

/** @param {Game} game */
export const boardsUrl = (game) => `${screensUrl(game)}#/boards`;

/** @param {Game} game @param {string} ticketId */
export const replayUrl = (game, ticketId) => `${screensUrl(game)}#/replay/${ticketId}`;
