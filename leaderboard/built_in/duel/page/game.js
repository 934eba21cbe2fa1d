// A duel, as any page knows it.

import { NOKU, replay } from "../../../rules/index.js";
import { picture } from "./replay.js";

const NAME = "noku-duel/1";

/** @type {import("../../../static/sdk/live/types.js").MatchDefinition} */
export const GAME = {
  manifest: {
    name: NAME,
    title: "Duels",
    players: 2,
    best: "high",
    unit: "tiles",
    ticks_per_s: 1000 / NOKU.stepMs,
    clock_ms: NOKU.clockMs,
    real_time: true,
    options: {},
    hidden: false,
  },
  routes: "/api/noku-duel",
  pagePath: "/duels",
  moveName: "flip",
  readMove: ([, seat, ...numbers]) => ({ seat, numbers }),
  judge: (setup, moves) => replay(/** @type {any} */ ({ game: NAME, ...setup, moves })),
  replay: picture,
  pauses: (moves) =>
    [0, 1].map((seat) => moves.filter((move) => move[1] === seat).map(([step], index, own) => step - (own[index - 1]?.[0] ?? 0))),
};
