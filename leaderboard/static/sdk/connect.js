// A folder game on a leaderboard, as a page gets it.

import { moveSite } from "../ui/api.js";
import { loadGames, versionsOf } from "../ui/games.js";
import { showWalletRequests } from "../ui/waiting-sheet.js";
import { SdkError, noSuchGame, notLoaded } from "./errors.js";
import { openGame } from "./game.js";
import { loadFolder } from "./games.js";
import { withRetries } from "./retries.js";
import { inShadow, prepareShadows } from "./shadow.js";

function nameInAddress() {
  const name = /\/games\/([\w-]+\/\d+)\//.exec(location.pathname)?.[1];
  if (!name) throw new SdkError("refused", 'This page is not in a game\'s folder, so name the game: connect("snake").');
  return name;
}

/** A name without a version means the newest. @param {string} name */
async function withVersion(name) {
  if (name.includes("/")) return name;
  await withRetries(loadGames);
  const [newest] = versionsOf(name);
  if (!newest) throw noSuchGame(name);
  return newest.name;
}

/**
 * Prepares the page for the SDK's parts, and gives what `load` makes of the game's full name.
 * @template Loaded
 * @param {string | undefined} typed @param {{site?: string} | undefined} where @param {(name: string) => Promise<Loaded>} load
 */
export async function reach(typed = nameInAddress(), { site } = {}, load) {
  const name = typed.trim().toLowerCase();
  if (site) moveSite(site);
  showWalletRequests();
  const [loaded] = await Promise.all([withVersion(name).then(load), prepareShadows()]).catch(async (cause) =>
    Promise.reject(cause instanceof SdkError ? cause : await notLoaded(name, cause)),
  );
  return loaded;
}

/** @type {typeof import("./index.js").connect} */
export async function connect(name, where) {
  return openGame({ ...(await reach(name, where, loadFolder)), isolate: inShadow });
}
