// Node's CPU time for a replay, over all its threads: the mean of the best of some batches.
// `warm` is Node at its best, with the module loaded once and Node's own Math. Otherwise it runs the page's runner.

import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { Chance } from "../../rules/js/runner/chance.js";
import { loadGame } from "../../rules/js/runner/index.js";
import { Session } from "../../rules/js/runner/session.js";

const { folder, warm, setup, log, batches, batch_s } = await json(process.stdin);
const game = await loadGame(folder);

async function warmReplayer() {
  const chance = new Chance();
  Math.random = chance.random;
  const rules = await import(pathToFileURL(`${folder}/rules.js`));
  return () => {
    const session = new Session(rules, game.manifest, chance, { ...setup });
    for (const move of log) session.play(move);
    return { score: session.score(), board: session.view() };
  };
}

const replay = warm ? await warmReplayer() : async () => (await game.replay(setup, log)).outcome;
let [seconds, outcome] = [Infinity, null];
for (let batch = 0; batch < batches; batch++) {
  const [before, end] = [process.cpuUsage(), performance.now() + batch_s * 1000];
  let count = 0;
  for (; count === 0 || performance.now() < end; count++) outcome = await replay();
  const { user, system } = process.cpuUsage(before);
  seconds = Math.min(seconds, (user + system) / 1e6 / count);
}
console.log(JSON.stringify({ score: outcome.score, board: outcome.board, seconds }));
