import { NOKU } from "../../../rules/index.js";
import { startPage } from "../../../static/sdk/live/page.js";
import { Tiles } from "../../noku/page/tiles.js";
import { siteUrl } from "../../../static/ui/api.js";
import { h } from "../../../static/ui/dom.js";
import { DuelArena } from "./arena.js";
import { GAME } from "./game.js";
import { helpScreen } from "./help.js";
import { viewer } from "./replay.js";

const SHOWCASE = ".CCC.CCBC..BCC..BBCB.BBB.";

/** @param {string} board */
function stillBoard(board) {
  const tiles = new Tiles();
  tiles.draw({ board, over: true });
  return h("div", { class: "field-of-play" }, tiles.element);
}

await startPage({
  ...GAME,
  home: {
    kind: "home",
    picture: () => h("div", { class: "showcase", "aria-hidden": "true" }, stillBoard(SHOWCASE)),
    tagline: "Noku for two. 45 seconds, live.",
    practice: siteUrl("/noku#/practice/normal"),
  },
  clockMs: NOKU.clockMs,
  moveName: "flip",
  colours: ["blue", "coral"],
  endings: { clock: "Tiles" },
  stillBoard,
  arena: (match, host) => new DuelArena(match, host),
  replay: viewer,
  help: helpScreen,
});
