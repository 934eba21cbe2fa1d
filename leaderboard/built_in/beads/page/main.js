import { BeadsMatch } from "../../../rules/index.js";
import { h, mountHeader, openMatches, show } from "../../../static/sdk/live/index.js";
import { Arena } from "./arena.js";
import { bead, stillBoard } from "./board.js";
import { COMPUTER } from "./computer.js";
import { GAME } from "./game.js";
import { helpScreen } from "./help.js";
import { NAME } from "./sides.js";
import { ENDING_NAMES, nameMove } from "./wording.js";

await mountHeader("Beads", { Noku: "/noku", Beads: "/beads" });
const game = await openMatches(
  { ...GAME, computer: COMPUTER },
  {
    terms: "A match lasts ten minutes at most. Three minutes without a move is a forfeit.",
    emblem: (waiting) => h("div", { class: waiting ? "duel bouncing" : "duel" }, bead("A"), bead("S")),
    home: {
      kind: "beads-home",
      picture: () => h("div", { class: "hero-board" }, stillBoard(new BeadsMatch().board)),
      tagline: "Two players. Ten minutes. Jump them all.",
    },
    endings: ENDING_NAMES,
    stillBoard,
    help: helpScreen,
  },
);
const settings = { sides: Object.values(NAME), colours: ["var(--amber)", "var(--slate)"], nameMove };
show(document.querySelector("main"), game.lobby((match) => new Arena(match).element, settings));
