// The games that tournaments are played in, and the addresses of their screens.

import { siteUrl } from "../api.js";

/** @typedef {import("./types.js").Summary} Summary */

/** @type {Record<string, {title: string, page: string, picture: string}>} */
export const GAMES = {
  "beads/1": { title: "Beads", page: "/beads", picture: "/built_in/beads/page/icon.svg" },
  "noku-duel/1": { title: "Noku duels", page: "/duels", picture: "/built_in/duel/page/icon.svg" },
};

/** @param {string} id */
export const tournamentUrl = (id) => siteUrl(`/games#/tournament/${id}`);

/** @param {Summary} tournament @param {"match" | "replay" | "player"} screen @param {string | null} argument */
export const gameUrl = ({ game }, screen, argument) => siteUrl(`${GAMES[game].page}#/${screen}/${argument}`);
