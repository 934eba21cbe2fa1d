// A part of a screen that waits for one game of the catalog.

import { whyNotLoaded } from "../ui/api.js";
import { h } from "../ui/dom.js";
import { gameNamed, loadGames } from "../ui/games.js";
import { loaded } from "../ui/loaded.js";
import { loadDefinition } from "../sdk/games.js";

/** @typedef {import("../ui/games.js").Game} Game */

/** @param {string} name @param {(game: Game) => unknown} draw */
export const withGame = (name, draw) =>
  loaded(loadGames, () => {
    const game = gameNamed(name);
    return game ? draw(game) : h("p", { class: "notice" }, "This game is no longer on this site.");
  });

/** @param {string} name @param {(definition: import("../sdk/types.js").GameDefinition, game: Game) => unknown} draw */
export function withDefinition(name, draw) {
  const failed = async () => Promise.reject(new Error(`The game's rules did not load. ${await whyNotLoaded()}`));
  return withGame(name, (game) =>
    loaded(
      () => loadDefinition(game).catch(failed),
      (/** @type {import("../sdk/types.js").GameDefinition} */ definition) => draw(definition, game),
    ),
  );
}
