// The site's catalog of games, and their addresses.

import { getJson, siteUrl } from "./api.js";

/**
 * A row of GET /api/games. Its paths are from the site's root.
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {string | null} description
 * @property {"high" | "low"} best
 * @property {string} unit
 * @property {Record<string, string[]>} options
 * @property {string[]} choice_names Its options, and `room` where it has rooms.
 * @property {boolean} hidden
 * @property {boolean} page Whether it can be played here.
 * @property {string} page_path
 * @property {string | null} picture
 * @property {"rules.js" | "rules.wasm" | null} [rules] A game folder has this.
 * @property {string | null} module A built-in game's definition.
 * @property {string | null} styles What that definition's replay needs.
 */

/** @typedef {{games: Game[], matches: Game[]}} Catalog */

/** @type {Catalog | null} */
let catalog = null;
/** @type {Promise<Catalog> | null} */
let loading = null;

/** The games for one player and for two. Callers share one request, and only a failed one is made again. */
export const loadGames = () =>
  (loading ??= getJson("/api/games").then(
    (answer) => (catalog = answer),
    (error) => {
      loading = null;
      throw error;
    },
  ));

/** Call it once `loadGames` has answered. @param {string} name */
export const gameNamed = (name) => [...(catalog?.games ?? []), ...(catalog?.matches ?? [])].find((game) => game.name === name);

/** @param {Game} game */
export const playUrl = (game) => siteUrl(game.page_path);

/** A built-in game's page has its own screens. @param {Game} game */
const screensUrl = (game) => (game.module ? playUrl(game) : `${playUrl(game)}boards`);

/** @param {Game} game */
export const boardsUrl = (game) => `${screensUrl(game)}#/boards`;

/** @param {Game} game @param {string} ticketId */
export const replayUrl = (game, ticketId) => `${screensUrl(game)}#/replay/${ticketId}`;
