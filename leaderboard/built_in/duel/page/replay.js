// A verified duel, step by step. Whoever played it sees themselves as blue, as they did then.

import { NOKU } from "../../../rules/index.js";
import { Arena } from "../../noku/page/arena.js";
import { h } from "../../../static/ui/dom.js";
import { currentPlayer } from "../../../static/ui/me.js";
import { playback } from "../../../static/ui/playback.js";
import { playerName } from "../../../static/ui/player.js";
import { summary } from "./summary.js";
import { duelAfter, flipSeenBy, viewOf } from "./view.js";

/** @type {import("../../../static/sdk/live/types.js").GamePage["replay"]} */
export function viewer(ended, verdict, signal) {
  const { players, moves, result } = ended;
  const own = players.findIndex(({ wallet }) => wallet === currentPlayer()?.wallet);
  const seed = Number(result.seed);
  const [board, controls] = playedBack({ players, moves, seed }, Math.max(own, 0), signal);
  const facts = h("section", { class: "stack ending" }, summary(ended, seed, own < 0 ? null : own), verdict);
  return h("div", { class: "columns stage replay" }, board, h("div", { class: "stack aside" }, controls, facts));
}

/**
 * Gives the board and its controls.
 * @param {{players: import("../../../static/sdk/live/types.js").Player[], moves: number[][], seed: number}} duel
 * @param {number} near The seat that is shown as blue.
 * @param {AbortSignal} signal
 */
export function playedBack({ players, moves, seed }, near, signal) {
  const [name, rival] = [near, 1 - near].map((seat) => playerName(players[seat]));
  const arena = new Arena({ name, rival, caption: "Replay", onPick: null });

  /** @param {number} next The step that is about to be played. */
  function draw(next) {
    const duel = duelAfter(seed, moves.filter(([step]) => step < next));
    const latest = duel.flips.filter(({ step }) => step === next - 1).map((flip) => flipSeenBy(flip, near));
    arena.draw(viewOf(duel, near, next), latest, next * NOKU.stepMs);
  }

  const stops = moves.map(([step]) => step + 1);
  return [arena.element, playback({ last: NOKU.steps, tickMs: NOKU.stepMs, stops, noun: "flip", draw, signal })];
}
