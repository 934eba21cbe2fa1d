import { openGame } from "../../../static/sdk/game.js";
import { mountHeader } from "../../../static/ui/header.js";
import { startRouter } from "../../../static/ui/router.js";
import { GAME } from "./game.js";
import { migrateStorage } from "./migration.js";
import { countOnce, outcomeOf } from "./profile.js";
import { boardsScreen, roomScreen } from "./screens/boards.js";
import { homeScreen, tryScreen } from "./screens/home.js";
import { howScreen } from "./screens/how.js";
import { practiceScreen, roundScreen } from "./screens/play.js";
import { profileScreen } from "./screens/profile.js";
import { replayScreen } from "./screens/replay.js";
import { roomsScreen } from "./screens/rooms.js";

// The site links to any game's page with `?event=` or `?replay=`. Here each has a screen of its own.
for (const name of ["event", "replay"]) {
  const id = new URLSearchParams(location.search).get(name);
  if (id) history.replaceState(null, "", `${location.pathname}#/${name}/${id}`);
}

const sumUp = (round) => ({ result: outcomeOf(round).result, bestBefore: countOnce(round).bestBefore });

migrateStorage();
const [game] = await Promise.all([openGame({ ...GAME, sumUp }), mountHeader("Noku", { Noku: "/noku", Beads: "/beads" })]);
game.onChange((round) => round.final && countOnce(round));

const withGame = (screen) => (visit) => screen(game, visit);
startRouter(
  {
    "": withGame(homeScreen),
    practice: withGame(practiceScreen),
    round: withGame(roundScreen),
    event: withGame(tryScreen),
    boards: withGame(boardsScreen),
    replay: replayScreen,
    rooms: roomsScreen,
    room: withGame(roomScreen),
    profile: profileScreen,
    how: howScreen,
  },
  [
    { screen: "", label: "Play", icon: "play", also: ["practice", "round", "event"] },
    { screen: "boards", label: "Boards", icon: "trophy", also: ["replay"] },
    { screen: "rooms", label: "Rooms", icon: "door", also: ["room"] },
    { screen: "profile", label: "Profile", icon: "person" },
    { screen: "how", label: "How to", icon: "help" },
  ],
);
