// One game's process. It answers one request at a time, with the runner that pages use.

import { Chance } from "../../../../rules/js/runner/chance.js";
import { copierOf, startRound } from "../../../../rules/js/runner/game.js";
import { playAtRandom } from "../../../../rules/js/runner/random-play.js";
import { BadRules } from "../../../../rules/js/runner/session.js";
import { receive, send } from "./channel.js";
import { compileRules } from "./compiled.js";
import { compileAtOnce, importFresh } from "./contexts.js";
import { lockDown } from "./lockdown.js";
import { collectGarbage, heapBytes, Meter, OutOfMemory, residentBytes } from "./meter.js";
import { loadRecorder, replayPage } from "./pages.js";

/** @typedef {import("../../../../rules/js/runner/round.js").Round} Round */
/** @typedef {import("../../../../rules/js/runner/match.js").Match} Match */
/** @typedef {import("../../../../rules/js/runner/index.js").IllegalMove} IllegalMove */

const MAX_TEXT = 2000;
/** Between requests, garbage and live rounds may come to the first of these. Then they are cut to the second. */
const TIDY_AT_BYTES = 160 << 20;
const KEPT_BYTES = 96 << 20;
const MAX_RESIDENT_BYTES = 400 << 20;

const { manifest, compiled, memory_cap_bytes } = receive();
/** @type {Map<number, {round: Round, meter: Meter}>} The longest unused comes first. */
const live = new Map();
/** @type {ReturnType<typeof copierOf> | undefined} */
let copier;
let meter = new Meter(memory_cap_bytes);

/** @type {ReturnType<typeof copierOf>} */
async function freshCopy(chance) {
  copier ??= copierOf(manifest, compiled ? compileRules() : importFresh);
  const copy = await copier(chance);
  meter.memory = copy.memory;
  return { ...copy, rules: meter.watch(copy.rules) };
}

/** @param {any} text */
const wellFormed = (text) => text.toWellFormed();

/** @param {IllegalMove} illegal */
const refusal = ({ move, rule, detail, board }) => ({ move, rule: wellFormed(rule), detail, board });

/** @type {Record<string, (request: any) => Promise<object>>} */
const ANSWERS = {
  async Load() {
    if (manifest.replay === "page") return { type: "Loaded", has_tick: true };
    const { rules } = await freshCopy(new Chance());
    return { type: "Loaded", has_tick: Boolean(rules.tick) };
  },

  async Run({ setup, moves }) {
    const round = await startRound(freshCopy, manifest, setup);
    const answer = round.follow(moves, Infinity) ?? round.finish();
    meter.checkMemory();
    const result = "outcome" in answer ? { outcome: answer.outcome, stats: answer.stats } : { illegal: refusal(answer) };
    return { type: "Ran", ...result, cpu_s: meter.cpuSeconds, memory_bytes: meter.usedBytes };
  },

  RunPage: (request) => replayPage(request, meter),

  async Film({ setup, moves, most_characters }) {
    const views = [];
    try {
      const round = await startRound(freshCopy, manifest, setup);
      for (let room = most_characters; views.length < moves.length && !round.play(moves[views.length]); ) {
        const view = round.viewJson();
        if ((room -= view.length) < 0) break;
        views.push(view);
      }
    } catch {
      // The frames end where the rules fail.
    }
    return { type: "Views", views };
  },

  async PlayAtRandom({ setups, seed, most_moves, cpu_s }) {
    const chance = new Chance();
    chance.begin(seed);
    const matches = [];
    for (const setup of setups) {
      const match = /** @type {Match} */ (await startRound(freshCopy, manifest, setup));
      if (!match.listsMoves) break;
      const { error, ...played } = playAtRandom(match, chance.random, most_moves);
      const thrown = played.end === "failed" ? failure(error) : null;
      matches.push({ ...played, rule: played.rule && wellFormed(played.rule), moves: match.moves, thrown });
      if (played.end !== "over" || meter.cpuSeconds > cpu_s) break;
    }
    return { type: "RandomMatches", matches, cpu_s: meter.cpuSeconds };
  },

  async Advance({ id, setup, moves, closed }) {
    for (const other of closed) live.delete(other);
    const kept = setup ? { round: await startRound(freshCopy, manifest, setup), meter } : live.get(id);
    if (!kept) return { type: "Forgotten" };
    live.delete(id); // It stays out if the rules fail.
    const { round } = kept;
    meter = kept.meter;
    if (!setup) meter.beginRequest();
    let illegal = null;
    for (let index = 0; index < moves.length && !illegal; index++) illegal = round.play(moves[index]);
    const seen = illegal ? { illegal: refusal(illegal) } : round.look();
    meter.checkMemory();
    live.set(id, kept);
    return { type: "Advanced", ...seen, cpu_s: meter.cpuSeconds };
  },
};

/** @param {any} error @returns {object} */
function failure(error) {
  try {
    if (error instanceof OutOfMemory || meter.usedBytes > memory_cap_bytes) return { type: "MemoryFull" };
    const ours = error instanceof BadRules;
    const text = String(ours ? error.message : error).slice(0, MAX_TEXT);
    const stack = String(error?.stack).slice(-MAX_TEXT);
    return { type: "Thrown", text: wellFormed(text), stack: wellFormed(stack), ours };
  } catch {
    return { type: "Thrown", text: "a value that has no text", stack: "", ours: false };
  }
}

let tidyAtResidentBytes = MAX_RESIDENT_BYTES / 2;

/** Says whether the process is small enough to go on. If not, the worker starts another. */
function tidy() {
  if (heapBytes() < TIDY_AT_BYTES && residentBytes() < tidyAtResidentBytes) return true;
  for (collectGarbage(); heapBytes() > KEPT_BYTES && live.size > 0; collectGarbage()) {
    for (const id of [...live.keys()].slice(0, Math.ceil(live.size / 3))) live.delete(id);
  }
  tidyAtResidentBytes = residentBytes() + KEPT_BYTES;
  return heapBytes() <= KEPT_BYTES && residentBytes() <= MAX_RESIDENT_BYTES;
}

compileAtOnce(globalThis);
lockDown();
if (manifest.replay === "page") loadRecorder();
send({ type: "Ready" });
for (let request; tidy() && (request = receive()); ) {
  meter = new Meter(memory_cap_bytes);
  send(await ANSWERS[request.type](request).catch(failure));
}
