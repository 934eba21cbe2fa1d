// The rules of the games that the site has built in, as a check runs them.

import { replay } from "../../../rules/index.js";

/** @type {import("./types.js").ReplayLog} */
export const byBuiltInRules = (game, setup, moves) => replay(/** @type {any} */ ({ game, ...setup, moves }));
