import { h, siteUrl, startPage } from "../../../static/sdk/live/index.js";
import { Tiles } from "../../noku/page/tiles.js";
import { DuelArena } from "./arena.js";
import { GAME } from "./game.js";
import { helpScreen } from "./help.js";

const SHOWCASE = ".CCC.CCBC..BCC..BBCB.BBB.";

/** @param {string} board */
function stillBoard(board) {
  const tiles = new Tiles();
  tiles.draw({ board, over: true });
  return h("div", { class: "field-of-play" }, tiles.element);
}

/** @param {string} owner */
const tile = (owner) => h("span", { class: "tile", "data-owner": owner });

await startPage({
  ...GAME,
  match: {
    page: "/duels",
    links: { Noku: "/noku", Duels: "/duels" },
    terms: "A duel lasts 45 seconds, and counts on the ladder. It goes on if you leave.",
    emblem: (waiting) => h("div", { class: waiting ? "rivals turning" : "rivals" }, tile("blue"), tile("coral")),
    home: {
      kind: "home",
      picture: () => h("div", { class: "showcase", "aria-hidden": "true" }, stillBoard(SHOWCASE)),
      tagline: "Noku for two. 45 seconds, live.",
      practice: siteUrl("/noku#/practice/normal"),
    },
    colours: ["blue", "coral"],
    endings: { clock: "Tiles" },
    stillBoard,
    arena: (match, host) => new DuelArena(match, host),
    help: helpScreen,
  },
});
