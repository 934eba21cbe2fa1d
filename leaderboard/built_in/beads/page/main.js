import { BEADS, BeadsMatch } from "../../../rules/index.js";
import { startPage } from "../../../static/sdk/live/page.js";
import { h } from "../../../static/ui/dom.js";
import { Arena } from "./arena.js";
import { stillBoard } from "./board.js";
import { GAME } from "./game.js";
import { helpScreen } from "./help.js";
import { viewer } from "./replay.js";
import { COLOUR } from "./sides.js";
import { ENDING_NAMES } from "./wording.js";

await startPage({
  ...GAME,
  home: {
    kind: "beads-home",
    picture: () => h("div", { class: "hero-board" }, stillBoard(new BeadsMatch().board)),
    tagline: "Two players. Ten minutes. Jump them all.",
    practice: "#/help",
  },
  clockMs: BEADS.clockMs,
  moveName: "move",
  colours: Object.values(COLOUR),
  endings: ENDING_NAMES,
  stillBoard,
  arena: (match, host) => new Arena(match, host),
  replay: viewer,
  help: helpScreen,
});
