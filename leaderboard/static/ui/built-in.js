// The one file of the site's pages that names a built-in game.

import { site } from "./site.js";

/** Browsers hold the pass under this key, which has its name from the first game that needed one. */
export const PASS_KEY = "beads-pass";

/** This page is at `/` on a site with no other game, so links to its screens may arrive at the front page. */
export const FIRST_PAGE = {
  path: "/noku",
  screens: ["room", "replay", "boards", "rooms", "practice", "round", "profile", "how"],
};

/** Whether the site has the built-in game that is played at this path. @param {string} path */
export const isOffered = (path) => site.pages.includes(path);

/** Where a player chooses a look. */
export const LOOKS_PATH = `${FIRST_PAGE.path}#/profile/looks`;
