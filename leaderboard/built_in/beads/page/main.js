import { BeadsMatch } from "../../../rules/index.js";
import { h, startPage } from "../../../static/sdk/live/index.js";
import { Arena } from "./arena.js";
import { bead, stillBoard } from "./board.js";
import { GAME } from "./game.js";
import { helpScreen } from "./help.js";
import { COLOUR } from "./sides.js";
import { ENDING_NAMES } from "./wording.js";

await startPage({
  ...GAME,
  match: {
    page: "/beads",
    links: { Noku: "/noku", Beads: "/beads" },
    terms: "A match lasts ten minutes at most, and counts on the ladder. Three minutes without a move is a forfeit.",
    emblem: (waiting) => h("div", { class: waiting ? "duel bouncing" : "duel" }, bead("A"), bead("S")),
    home: {
      kind: "beads-home",
      picture: () => h("div", { class: "hero-board" }, stillBoard(new BeadsMatch().board)),
      tagline: "Two players. Ten minutes. Jump them all.",
      practice: "#/help",
    },
    colours: Object.values(COLOUR),
    endings: ENDING_NAMES,
    stillBoard,
    arena: (match, host) => new Arena(match, host),
    help: helpScreen,
  },
});
