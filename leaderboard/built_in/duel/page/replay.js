// A verified duel, step by step. Whoever played it sees themselves as blue, as they did then.

import { NOKU } from "../../../rules/index.js";
import { Arena } from "../../noku/page/arena.js";
import { playerName } from "../../../static/sdk/live/index.js";
import { summary } from "./summary.js";
import { duelAfter, flipSeenBy, viewOf } from "./view.js";

/** @param {import("../../../static/sdk/types.js").Played} played */
export function picture(played) {
  const { players, moves, seat: own } = played;
  const [seed, near] = [Number(played.setup.seed), own ?? 0];
  const [name, rival] = [near, 1 - near].map((seat) => playerName(players[seat]));
  const arena = new Arena({ name, rival, caption: "Replay", onPick: null });

  /** @param {number} next The step that is about to be played. */
  function draw(next) {
    const duel = duelAfter(seed, moves.filter(([step]) => step < next));
    const latest = duel.flips.filter(({ step }) => step === next - 1).map((flip) => flipSeenBy(flip, near));
    arena.draw(viewOf(duel, near, next), latest, next * NOKU.stepMs);
  }

  const stops = moves.map(([step]) => step + 1);
  return { element: arena.element, last: NOKU.steps, stepMs: NOKU.stepMs, stops, draw, summary: Object.values(summary(played, seed, own)) };
}
