// The screens beside a game folder's page, at /games/{name}/boards. They also stand in for a page that it lacks.

import { show } from "../ui/dom.js";
import { gameNamed, loadGames, playUrl } from "../ui/games.js";
import { mountHeader } from "../ui/header.js";
import { startRouter } from "../ui/router.js";
import { setTitle } from "../ui/site.js";
import { boardLink, challengeButton } from "../sdk/replay/links.js";
import { replayScreen } from "../sdk/replay/screen.js";
import { boardsScreen } from "./boards.js";
import { plainLobby } from "./plain-stage.js";
import { withDefinition, withGame } from "./with-game.js";

/** @typedef {import("../sdk/live/types.js").Visit} Visit */

const name = location.pathname.split("/").slice(-3, -1).join("/");

/** @param {Visit} visit */
const boards = (visit) =>
  withGame(name, (game) => {
    // The catalog came late, and a game for two has other screens.
    if (game.players === 2) return location.reload();
    setTitle(`${game.title}: boards`);
    return !visit.signal.aborted && boardsScreen(game, visit);
  });

/** @param {Visit} visit */
const replay = (visit) =>
  withDefinition(name, (definition, game) => {
    setTitle(`${game.title}: replay`);
    return replayScreen(definition, visit, {
      page: game.page && !game.module ? playUrl(game) : undefined,
      links: (entry) => [challengeButton(game, entry, visit.signal), boardLink(entry)],
    });
  });

// A game with no page has these screens in its place, where a replay's link has this form.
const asked = new URLSearchParams(location.search).get("replay");
if (asked) history.replaceState(null, "", `boards#/replay/${asked}`);

await mountHeader();
// Without the catalog, the boards' screen says what is wrong.
await loadGames().catch(() => {});
if (gameNamed(name)?.players === 2) show(document.querySelector("main"), withDefinition(name, plainLobby));
else startRouter({ "": boards, boards, replay }, []);
