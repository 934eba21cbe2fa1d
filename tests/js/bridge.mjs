// Answers one line of JSON, `[name, ...arguments]`, with one line: `{result}`, or `{refused}` for bad input.

import { createInterface } from "node:readline";

import * as rules from "../../rules/js/index.js";
import { seededDraws } from "../../rules/js/noku/draws.js";

/** Every legal `[from, ...landings]`, found hop by hop as a page would. */
function legalPaths(match) {
  const onward = (path) =>
    match
      .hops(path)
      .filter(({ closed }) => !closed)
      .flatMap(({ to }) => [[...path, to], ...onward([...path, to])]);
  return [...match.board].flatMap((_, from) => onward([from]));
}

function countSequences(moves, depth) {
  const paths = legalPaths(new rules.BeadsMatch(moves));
  if (depth === 1) return paths.length;
  return paths.reduce((sum, path) => sum + countSequences([...moves, [moves.length, ...path]], depth - 1), 0);
}

const calls = {
  ...rules,
  draws: (seed, count) => Array.from({ length: count }, seededDraws(seed)),
  legalPaths: (moves) => legalPaths(new rules.BeadsMatch(moves)),
  countSequences,
  onMatch: (moves, method, ...rest) => new rules.BeadsMatch(moves)[method](...rest),
  clickThrough(setup, clicks) {
    const round = new rules.NokuRound(setup);
    while (!round.over) round.advance(clicks[round.step]);
    return { moves: round.moves, outcome: round.outcome() };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...rest] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ result: calls[name](...rest) }));
  } catch (error) {
    console.log(
      JSON.stringify(error instanceof rules.BadInput ? { refused: error.message } : { crashed: error.stack }),
    );
  }
}
