import { h, mountHeader, openMatches, show, siteUrl } from "../../../static/sdk/live/index.js";
import { Tiles } from "../../noku/page/tiles.js";
import { DuelArena } from "./arena.js";
import { GAME } from "./game.js";
import { helpScreen } from "./help.js";
import { turned } from "./view.js";

const SHOWCASE = ".CCC.CCBC..BCC..BBCB.BBB.";

/** @param {string} board */
function stillBoard(board) {
  const tiles = new Tiles();
  tiles.draw({ board, over: true });
  return h("div", { class: "field-of-play" }, tiles.element);
}

/** @param {string} owner */
const tile = (owner) => h("span", { class: "tile", "data-owner": owner });

await mountHeader("Duels", { Noku: "/noku", Duels: "/duels" });
const game = await openMatches(GAME, {
  terms: "A duel lasts 45 seconds. It goes on if you leave.",
  emblem: (waiting) => h("div", { class: waiting ? "rivals turning" : "rivals" }, tile("blue"), tile("coral")),
  home: {
    kind: "home",
    picture: () => h("div", { class: "showcase", "aria-hidden": "true" }, stillBoard(SHOWCASE)),
    tagline: "Noku for two. 45 seconds, live.",
    practice: siteUrl("/noku#/practice/normal"),
  },
  endings: { clock: "Tiles" },
  stillBoard,
  mirror: (tiles) => tiles.map((each) => turned(each, 1)),
  help: helpScreen,
});

/** The bottom left corner is a1. @param {number[]} numbers */
const nameMove = ([flipped]) => "abcde"[flipped % 5] + (5 - Math.floor(flipped / 5));

show(document.querySelector("main"), game.lobby((match) => new DuelArena(match).element, { sides: ["Blue", "Coral"], nameMove }));
