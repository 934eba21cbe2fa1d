// Beads, as any page knows it.

import { BEADS, replay } from "../../../rules/index.js";
import { picture } from "./replay.js";

/** @type {import("../../../static/sdk/live/types.js").MatchDefinition} */
export const GAME = {
  manifest: {
    name: BEADS.game,
    title: "Beads",
    players: 2,
    best: "high",
    unit: "points",
    ticks_per_s: 1000,
    clock_ms: BEADS.clockMs,
    real_time: false,
    options: {},
    hidden: false,
  },
  routes: "/api/beads",
  pagePath: "/beads",
  moveName: "move",
  readMove: ([, ...numbers], index) => ({ seat: index % 2, numbers }),
  numbersAllMoves: true,
  judge: (_setup, moves) => replay({ game: BEADS.game, moves }),
  replay: picture,
  pauses(moves) {
    const pauses = moves.map(([ms], index) => ms - (moves[index - 1]?.[0] ?? 0));
    return [0, 1].map((seat) => pauses.filter((_, index) => index % 2 === seat));
  },
};
