// A whole log of Beads.

import { deviation, mean } from "../spread.js";
import { BeadsMatch } from "./match.js";

export const BEADS_RULESET = { setupFields: [], replay };

function replay(moves) {
  const match = new BeadsMatch();
  const frames = [];
  const thinkingMs = { player: [], opponent: [] };
  for (const move of moves) {
    const { turn: side, lastMoveMs } = match;
    const refusal = match.play(move);
    if (refusal) return { illegal: { move: match.moves.length, ...refusal, board: match.board }, frames };
    thinkingMs[side].push(match.lastMoveMs - lastMoveMs);
    frames.push({ at_ms: match.lastMoveMs, side, move: [...move], board: match.board });
  }
  const signals = {
    moves: moves.length,
    thinking_mean_ms: mean(thinkingMs.player),
    thinking_spread_ms: deviation(thinkingMs.player),
    opponent_thinking_mean_ms: mean(thinkingMs.opponent),
    opponent_thinking_spread_ms: deviation(thinkingMs.opponent),
  };
  return { outcome: match.outcome(), signals, frames };
}
