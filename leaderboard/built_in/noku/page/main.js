import { mountHeader } from "../../../static/ui/header.js";
import { startRouter } from "../../../static/ui/router.js";
import { loadRounds } from "./pending.js";
import { boardsScreen, roomScreen } from "./screens/boards.js";
import { eventScreen } from "./screens/event.js";
import { homeScreen } from "./screens/home.js";
import { howScreen } from "./screens/how.js";
import { practiceScreen, roundScreen } from "./screens/play.js";
import { profileScreen } from "./screens/profile.js";
import { replayScreen } from "./screens/replay.js";
import { roomsScreen } from "./screens/rooms.js";

await Promise.all([loadRounds(), mountHeader("Noku", { Noku: "/noku", Beads: "/beads" })]);
startRouter(
  {
    "": homeScreen,
    practice: practiceScreen,
    round: roundScreen,
    event: eventScreen,
    boards: boardsScreen,
    replay: replayScreen,
    rooms: roomsScreen,
    room: roomScreen,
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
