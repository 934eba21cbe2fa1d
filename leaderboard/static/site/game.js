// The screens beside a game folder's page, at /games/{name}/boards.

import { mountHeader } from "../ui/header.js";
import { loaded } from "../ui/loaded.js";
import { startRouter } from "../ui/router.js";
import { boardsScreen } from "./boards.js";
import { replayScreen } from "./replay.js";

/** @typedef {import("./games.js").Game} Game */
/** @typedef {{argument: string, signal: AbortSignal}} Asked */

const name = location.pathname.split("/").slice(-3, -1).join("/");

/** @param {(game: Game, asked: Asked) => unknown} screen */
const ofGame = (screen) => (/** @type {Asked} */ asked) =>
  loaded("/api/games", (/** @type {{games: Game[]}} */ { games }) => {
    const game = games.find((each) => each.name === name);
    if (!game) return "This game is no longer on this site.";
    document.title = `${game.title}: boards`;
    return asked.signal.aborted ? null : screen(game, asked);
  });

// A game with no page has these screens in its place, where a replay's link has this form.
const replay = new URLSearchParams(location.search).get("replay");
if (replay) history.replaceState(null, "", `boards#/replay/${replay}`);

await mountHeader("Games");
startRouter({ "": ofGame(boardsScreen), boards: ofGame(boardsScreen), replay: ofGame(replayScreen) }, []);
