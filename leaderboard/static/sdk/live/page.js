// The page of a game between two people: its screens and its tabs.

import { mountHeader } from "../../ui/header.js";
import { startRouter } from "../../ui/router.js";
import { replayScreen } from "../replay/screen.js";
import { homeScreen } from "./home.js";
import { historyScreen, ladderScreen } from "./ladder.js";
import { findScreen, joinScreen, rematchScreen } from "./lobby.js";
import { matchScreen } from "./match.js";
import { watchScreen } from "./watch.js";

const SCREENS = {
  "": homeScreen,
  find: findScreen,
  join: joinScreen,
  rematch: rematchScreen,
  match: matchScreen,
  watch: watchScreen,
  ladder: ladderScreen,
  player: historyScreen,
  replay: replayScreen,
};
const TABS = [
  { screen: "", label: "Play", icon: "play", also: ["find", "join", "rematch"] },
  { screen: "watch", label: "Watch", icon: "eye" },
  { screen: "ladder", label: "Ladder", icon: "trophy", also: ["player", "replay"] },
  { screen: "help", label: "How to play", icon: "help" },
];

/** @param {import("./types.js").MatchGame} game */
export async function startPage(game) {
  await mountHeader(game.manifest.title, game.match.links);
  const screens = Object.entries(SCREENS).map(([name, screen]) => [name, screen.bind(null, game)]);
  startRouter({ ...Object.fromEntries(screens), help: game.match.help }, TABS);
}
