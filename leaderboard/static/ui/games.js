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
 * @property {number} decimals
 * @property {Record<string, {title?: string, unit?: string, decimals?: number, best?: "high" | "low"}>} stats
 * @property {string | null} overall The option whose boards are added up.
 * @property {boolean} archived
 * @property {Record<string, string[]>} options
 * @property {string[]} choice_names Its options, and `room` where it has rooms.
 * @property {boolean} hidden
 * @property {1 | 2} players
 * @property {"rules" | "page"} replay
 * @property {string[]} trust
 * @property {boolean} page Whether `page_path` leads to where it is played.
 * @property {string} page_path
 * @property {string | null} url Its page on another site.
 * @property {Game[]} [earlier] The newest version has these, the newest first.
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

/** The versions of a game, the newest first. Call it once `loadGames` has answered. @param {string} name with or without one */
export function versionsOf(name) {
  const [slug] = name.split("/");
  const newest = [...(catalog?.games ?? []), ...(catalog?.matches ?? [])].find((game) => game.name.startsWith(`${slug}/`));
  return newest ? [newest, ...(newest.earlier ?? [])] : [];
}

/** @param {string} name */
export const gameNamed = (name) => versionsOf(name).find((game) => game.name === name);

/** The games that take new events, where an earlier version of this name stands for its game. @param {Catalog} listed @param {string} [name] */
export function withVersion({ games, matches }, name) {
  const chosen = (/** @type {Game} */ newest) => newest.earlier?.find((game) => game.name === name) ?? newest;
  const isOpen = (/** @type {Game} */ game) => !game.archived || game.name === name;
  return { games: games.map(chosen).filter(isOpen), matches: matches.map(chosen).filter(isOpen) };
}

/** @param {Game} game */
export const playUrl = (game) => siteUrl(game.page_path);

/** Where *Play* leads. A portal may not pass a query on, so replays and events take `playUrl`. @param {Game} game */
export const homeUrl = (game) => game.url ?? playUrl(game);

/** The page of a built-in game, or of one for two, has its own screens. @param {Game} game */
const screensUrl = (game) => (game.module || game.players === 2 ? playUrl(game) : `${playUrl(game)}boards`);

/** @param {Game} game */
export const boardsUrl = (game) => `${screensUrl(game)}#/boards`;

/** @param {Game} game @param {string} ticketId */
export const replayUrl = (game, ticketId) => `${screensUrl(game)}#/replay/${ticketId}`;
