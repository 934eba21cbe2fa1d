import { dailyScreen, eventScreen } from "./events/event-screen.js";
import { editEventScreen, newEventScreen } from "./events/form.js";
import { eventsScreen } from "./events/lists.js";
import { siteUrl } from "../ui/api.js";
import { FIRST_PAGE, isOffered } from "../ui/built-in.js";
import { mountHeader } from "../ui/header.js";
import { startRouter } from "../ui/router.js";
import { site } from "../ui/site.js";
import { editTournamentScreen, newTournamentScreen } from "./tournaments/form.js";
import { tournamentsScreen } from "./tournaments/lists.js";
import { tournamentScreen } from "./tournaments/tournament-screen.js";
import { followScreen } from "./follow.js";
import { frontScreen } from "./front.js";

const toFirstPage = () => location.replace(siteUrl(FIRST_PAGE.path + location.hash));

await mountHeader();
startRouter(
  {
    ...(isOffered(FIRST_PAGE.path) && Object.fromEntries(FIRST_PAGE.screens.map((name) => [name, toFirstPage]))),
    "": frontScreen,
    follow: followScreen,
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
    ...(site.tournaments ? [{ screen: "tournaments", label: "Tournaments", icon: "trophy", also: ["tournament", "new-tournament", "edit-tournament"] }] : []),
  ],
);
