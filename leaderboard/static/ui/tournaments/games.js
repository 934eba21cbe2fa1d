// A tournament's game, and the addresses of their screens. Only `tournamentUrl` works before `loadGames` has answered.

import { siteUrl } from "../api.js";
import { gameNamed, playUrl } from "../games.js";

/** @typedef {import("./types.js").Summary} Summary */

/** A game that has left the site goes by its name, and leads to the front page. @param {Summary} tournament */
export const gameOf = ({ game }) => gameNamed(game) ?? /** @type {import("../games.js").Game} */ ({ name: game, title: game, page_path: "/games" });

/** @param {string} id */
export const tournamentUrl = (id) => siteUrl(`/games#/tournament/${id}`);

/** @param {Summary} tournament @param {"match" | "replay" | "player"} screen @param {string | null} argument */
export const gameUrl = (tournament, screen, argument) => `${playUrl(gameOf(tournament))}#/${screen}/${argument}`;
