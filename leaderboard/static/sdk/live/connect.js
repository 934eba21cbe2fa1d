// A game folder for two on a leaderboard, as a page gets it.

import { reach } from "../connect.js";
import { SdkError } from "../errors.js";
import { loadFolder } from "../games.js";
import { inShadow } from "../shadow.js";
import { matchDefinition, withComputer } from "./folder.js";
import { openMatches } from "./game.js";

/** @param {string} name */
async function loadMatches(name) {
  const folder = await loadFolder(name);
  if (folder.manifest.players !== 2) throw new SdkError("refused", `${name} is a game for one player, so its page calls connect().`);
  return withComputer(matchDefinition(folder));
}

/** @type {typeof import("./matches.js").connectMatches} */
export async function connectMatches(name, where) {
  return openMatches({ ...(await reach(name, where, loadMatches)), isolate: inShadow });
}
