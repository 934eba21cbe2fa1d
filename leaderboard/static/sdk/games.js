// Loads a game's definition: a built-in game's from its module, and a folder's from its rules.

import { BadInput, loadGame } from "../../rules/runner/index.js";
import { siteUrl } from "../ui/api.js";
import { reportIfOfRules } from "../ui/rule-errors.js";
import { SdkError, notLoaded } from "./errors.js";
import { loadPage } from "./framed/definition.js";
import { matchDefinition } from "./live/folder.js";
import { importBorrowing } from "./portal/borrowed-realm.js";
import { viewPicture } from "./replay/view.js";
import { withRetries } from "./retries.js";

/** A browser remembers that an import failed, so each new attempt needs another address. */
let failures = 0;

/** @param {import("../ui/games.js").Game} listed @returns {Promise<import("./types.js").GameDefinition>} */
export async function loadDefinition({ name, module, styles, rules, replay, players }) {
  if (replay === "page") return loadPage(name);
  if (!module) return loadFolder(name, rules).then((folder) => (players === 2 ? matchDefinition(folder) : folder));
  const { GAME } = await import(siteUrl(failures ? `${module}?attempt=${failures}` : module)).catch((error) => {
    failures++;
    throw error;
  });
  return { ...GAME, styles: styles && siteUrl(styles) };
}

/** @param {string} name @param {"rules.js" | "rules.wasm" | null} [rules] Naming the file saves a request. */
export async function loadFolder(name, rules) {
  const hints = { ...(rules && { rules }), ...(origin === "null" && { importFresh: importBorrowing }) };
  const folder = await withRetries(() => loadGame(siteUrl(`/games/${name}/rules/`), hints));
  /** @type {import("./types.js").SoloGame} */
  const game = {
    manifest: folder.manifest,
    routes: `/api/games/${name}`,
    moveName: "move",
    judge: (setup, moves) => folder.replay(setup, moves),
    replay: (played) => viewPicture(game, played),
    start: (setup) =>
      folder.start(setup).catch(async (cause) => {
        const fault = cause instanceof BadInput ? cause.message : reportIfOfRules(cause);
        throw fault ? new SdkError("refused", fault, cause) : await notLoaded(name, cause);
      }),
    ticksAhead: 0,
  };
  return game;
}
