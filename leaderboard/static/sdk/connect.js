// A folder game on a leaderboard, as a page gets it.

import { moveSite } from "../ui/api.js";
import { showWalletRequests } from "../ui/waiting-sheet.js";
import { SdkError, notLoaded } from "./errors.js";
import { openGame } from "./game.js";
import { loadFolder } from "./games.js";
import { inShadow, prepareShadows } from "./shadow.js";

function nameInAddress() {
  const name = /\/games\/([\w-]+\/\d+)\//.exec(location.pathname)?.[1];
  if (!name)
    throw new SdkError(
      "refused",
      'This page is not in a game\'s folder, so name the game: connect("snake/1").',
    );
  return name;
}

/** @type {typeof import("./index.js").connect} */
export async function connect(name = nameInAddress(), { site } = {}) {
  if (site) moveSite(site);
  showWalletRequests();
  const [rules] = await Promise.all([loadFolder(name), prepareShadows()]).catch(async (cause) =>
    Promise.reject(await notLoaded(name, cause)),
  );
  return openGame({ ...rules, isolate: inShadow });
}
