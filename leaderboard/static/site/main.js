import { dailyScreen, eventScreen } from "./events/event-screen.js";
import { editEventScreen, newEventScreen } from "./events/form.js";
import { eventsScreen } from "./events/lists.js";
import { siteUrl } from "../ui/api.js";
import { mountHeader } from "../ui/header.js";
import { startRouter } from "../ui/router.js";
import { editTournamentScreen, newTournamentScreen } from "./tournaments/form.js";
import { tournamentsScreen } from "./tournaments/lists.js";
import { tournamentScreen } from "./tournaments/tournament-screen.js";
import { frontScreen } from "./front.js";

/** Noku is at `/` on a site with no other game, so links to its screens are sent here too. */
const NOKU_SCREENS = ["room", "replay", "boards", "rooms", "practice", "round", "profile", "how"];

const toNoku = () => location.replace(siteUrl(`/noku${location.hash}`));

await mountHeader("Games");
startRouter(
  {
    ...Object.fromEntries(NOKU_SCREENS.map((name) => [name, toNoku])),
    "": frontScreen,
    events: eventsScreen,
    event: eventScreen,
    daily: dailyScreen,
    "new-event": newEventScreen,
    "edit-event": editEventScreen,
    tournaments: tournamentsScreen,
    tournament: tournamentScreen,
    "new-tournament": newTournamentScreen,
    "edit-tournament": editTournamentScreen,
  },
  [
    { screen: "", label: "Games", icon: "play" },
    { screen: "events", label: "Events", icon: "flag", also: ["event", "daily", "new-event", "edit-event"] },
    { screen: "tournaments", label: "Tournaments", icon: "trophy", also: ["tournament", "new-tournament", "edit-tournament"] },
  ],
);
