// A dry run, answered as POST /v1/replay answers it.

import { BadInput } from "./bad-input.js";
import { BEADS } from "./beads/match.js";
import { BEADS_RULESET } from "./beads/replay.js";
import { NOKU_RULESET } from "./noku/replay.js";
import { NOKU } from "./noku/round.js";

const MAX_MOVES = 6000;
const RULESETS = new Map([
  [NOKU.game, NOKU_RULESET],
  [BEADS.game, BEADS_RULESET],
]);

export function replay({ game, moves, frames: filmed, ...setup }) {
  const ruleset = RULESETS.get(game);
  if (!ruleset) throw new BadInput(`The game must be one of ${[...RULESETS.keys()].join(", ")}.`);
  const { illegal, outcome, signals, frames } = ruleset.replay(readLog(moves), givenFields(setup, ruleset));
  const answer = illegal
    ? { verdict: "reject", score: null, reason: "illegal_move", ...illegal }
    : { verdict: "accept", score: outcome.score, outcome, signals };
  return filmed ? { ...answer, frames } : answer;
}

function readLog(moves) {
  const isMove = (move) => Array.isArray(move) && [...move].every(Number.isInteger);
  if (!Array.isArray(moves) || ![...moves].every(isMove)) {
    throw new BadInput("The moves must be a list of lists of whole numbers.");
  }
  if (moves.length > MAX_MOVES) throw new BadInput(`A log has at most ${MAX_MOVES} moves.`);
  return moves;
}

/** The setup without its null fields. A field that the game does not have may be a typo, so it is refused. */
function givenFields(setup, { setupFields }) {
  const given = Object.entries(setup).filter(([, value]) => value !== null && value !== undefined);
  for (const [field] of given) {
    if (!setupFields.includes(field)) throw new BadInput(`This game has no field "${field}".`);
  }
  return Object.fromEntries(given);
}
