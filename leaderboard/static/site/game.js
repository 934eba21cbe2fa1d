// The screens beside a game folder's page, at /games/{name}/boards.

import { h } from "../ui/dom.js";
import { playUrl } from "../ui/games.js";
import { mountHeader } from "../ui/header.js";
import { icon } from "../ui/icons.js";
import { startRouter } from "../ui/router.js";
import { replayScreen } from "../sdk/replay/screen.js";
import { boardsScreen } from "./boards.js";
import { challengeButton } from "./events/challenge.js";
import { withDefinition, withGame } from "./with-game.js";

/** @typedef {import("../sdk/live/types.js").Visit} Visit */

const name = location.pathname.split("/").slice(-3, -1).join("/");

/** @param {Visit} visit */
const boards = (visit) =>
  withGame(name, (game) => {
    document.title = `${game.title}: boards`;
    return !visit.signal.aborted && boardsScreen(game, visit);
  });

/** @param {Visit} visit */
const replay = (visit) =>
  withDefinition(name, (definition, game) => {
    document.title = `${game.title}: replay`;
    return replayScreen(definition, visit, {
      page: game.page && !game.module ? playUrl(game) : undefined,
      links: (entry) => [
        !game.hidden && challengeButton(entry, visit.signal),
        h("a", { class: "quiet-link", href: `#/boards/all/${entry.board}` }, icon("back"), "See the board"),
      ],
    });
  });

// A game with no page has these screens in its place, where a replay's link has this form.
const asked = new URLSearchParams(location.search).get("replay");
if (asked) history.replaceState(null, "", `boards#/replay/${asked}`);

await mountHeader();
startRouter({ "": boards, boards, replay }, []);
