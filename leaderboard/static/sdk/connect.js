// A folder game on a leaderboard, as a page gets it.

import { moveSite } from "../ui/api.js";
import { loadGames, versionsOf } from "../ui/games.js";
import { carryGuestKeyOver } from "../ui/guest.js";
import { dropOpenPass } from "../ui/pass.js";
import { showWalletRequests } from "../ui/waiting-sheet.js";
import { SdkError, noSuchGame, notLoaded } from "./errors.js";
import { openGame } from "./game.js";
import { loadFolder } from "./games.js";
import { showInPlace } from "./portal/in-place.js";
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
  dropOpenPass();
  // If that fails, it is tried again before the key is used.
  carryGuestKeyOver()?.catch(() => {});
  const [loaded] = await Promise.all([withVersion(name).then(load), prepareShadows()]).catch(async (cause) =>
    Promise.reject(cause instanceof SdkError ? cause : await notLoaded(name, cause)),
  );
  return loaded;
}

/** @type {typeof import("./index.js").connect} */
export async function connect(name, where) {
  const rules = await reach(name, where, loadFolder);
  if (rules.manifest.players === 2)
    throw new SdkError("refused", `${rules.manifest.name} is a game for two, so its page calls connectMatches().`);
  const game = await openGame({ ...rules, isolate: inShadow });
  showInPlace(game);
  return game;
}
