// One round of a page: it follows a log, or takes a player's input and writes one.

import { ownAnimations } from "./animations.js";
import { beginAnswers, isAnswer, isTrusted, unusedAnswer } from "./answers.js";
import { ownAudio } from "./audio.js";
import { ownCanvas } from "./canvas.js";
import { landLoads, ownClock, passTime } from "./clock.js";
import { ownDevice } from "./device.js";
import { ownElements } from "./elements.js";
import { ownFiles } from "./files.js";
import { ownGamepads } from "./gamepads.js";
import { ownImages } from "./images.js";
import { ownInlineStyles } from "./inline-styles.js";
import { apply, ownInput, refusal } from "./input.js";
import { chance, ownLanguage } from "./language.js";
import { noticeSizes, ownLayout } from "./layout.js";
import { CHECK, IllegalMove, readLog, split, STOP, TICKS_PER_S, TOUCH_SCREEN } from "./log.js";
import { ownMatrices } from "./matrices.js";
import { ownMedia } from "./media.js";
import { ownMessages } from "./messages.js";
import { page } from "./page.js";
import { define, document, nothing, win } from "./patch.js";
import { ownPointers } from "./pointers.js";
import { ownRequests } from "./requests.js";
import { noticeHash, openDocument, ownScripts } from "./scripts.js";
import { ownSvg } from "./svg.js";
import { count, follow, report, watch } from "./watch.js";
import { ownWebGl } from "./webgl.js";

/** @typedef {import("./clock.js").Steps} Steps */
/** @typedef {import("./log.js").Entry} Entry */
/** @typedef {import("./log.js").Move} Move */
/** @typedef {{tick: number, score: number | null, stats: Record<string, number>, check: number}} Standing After `tick` ticks. */
/** @typedef {(kind: number, ...numbers: number[]) => unknown} Give Logs one input, and gives it to the game. */

/**
 * @typedef {object} Start
 * @property {number} seed
 * @property {Record<string, string>} [options]
 * @property {Move[]} [log] To follow. A player takes over where it ends.
 * @property {Record<string, string>} [storage]
 * @property {{from?: number, to?: number}} [trace]
 * @property {boolean} [lenient] Answers that are not trusted are passed over, and not refused.
 * @property {{touch: boolean, act: (give: Give) => Steps}} [player]
 * @property {() => Promise<unknown> | void} [styled]
 */

const PARTS = [
  ...[ownClock, ownInlineStyles, ownFiles, ownRequests, ownMessages, ownScripts, ownImages, ownCanvas, ownWebGl, ownLayout, ownAudio, ownMedia],
  ...[ownAnimations, ownElements, ownPointers, ownGamepads, ownInput, ownMatrices, ownSvg],
];

/** @param {unknown} value @param {string} call */
function whole(value, call) {
  const number = Math.floor(Number(value)) + 0;
  if (Number.isSafeInteger(number)) return number;
  report(new TypeError(`ranked.${call} needs a number, and got ${String(value)}`));
  return undefined;
}

export class Round {
  /** The moves that were written, until the host takes them. @type {Move[]} */
  moves = [];
  /** @type {number[]} */
  checks = [];
  /** @type {Standing} */
  standing = { tick: 0, score: null, stats: {}, check: 0 };
  /** @type {ReturnType<Round["conclude"]> | undefined} */
  result;

  /** @type {Start} */
  #start;
  /** @type {ReturnType<typeof readLog>} */
  #log = { ticks: new Map(), stop: undefined };
  /** The first tick that the log does not cover. */
  #followedUntil;
  /** @type {number} */
  #logged;
  /** @type {number | null} */
  #score = null;
  /** @type {Record<string, number>} */
  #stats = {};
  #isOver = false;
  /** Where the round first differed from its log. @type {{index: number, tick: number} | undefined} */
  #diverged;

  /** Takes over the window. @param {Start} start */
  constructor(start) {
    const { seed, options, log = [], storage = {}, player } = start;
    [this.#start, this.#logged] = [start, log.length];
    try {
      this.#log = readLog(log, page.end_tick);
    } catch (illegal) {
      if (!(illegal instanceof IllegalMove)) throw illegal;
      this.result = this.conclude("stopped", illegal);
    }
    this.#followedUntil = player && !this.#log.stop ? (log.at(-1)?.[0] ?? -1) + 1 : Infinity;
    watch.trace = start.trace;
    page.touch = this.isFollowing ? log[0]?.[1] === TOUCH_SCREEN : Boolean(player?.touch);
    ownLanguage(seed);
    ownDevice(storage);
    for (const own of PARTS) own();
    this.#offerCalls(options);
    if (!this.result && this.#log.stop?.tick === 0) this.result = this.conclude("stopped");
  }

  get isFollowing() {
    return watch.tick < this.#followedUntil;
  }

  /** @param {object} [options] */
  #offerCalls(options = {}) {
    const ranked = define({ options }, {
      score: (points) => {
        watch.called.add("score");
        follow("ranked.score", [points]);
        if (!this.#isOver) this.#score = whole(points, "score") ?? this.#score;
      },
      stats: (figures) => {
        watch.called.add("stats");
        for (const name of this.#isOver ? [] : page.stats.filter((one) => figures?.[one] !== undefined)) {
          this.#stats = { ...this.#stats, [name]: whole(figures[name], "stats") ?? this.#stats[name] ?? 0 };
        }
      },
      end: () => {
        watch.called.add("end");
        follow("ranked.end", []);
        this.#isOver = true;
      },
    });
    define(win, { ranked });
  }

  /** Once there is a `result`, the game goes on and nothing more is logged. @returns {Steps} */
  *playTick() {
    const { tick } = watch;
    const entries = this.isFollowing ? (this.#log.ticks.get(tick) ?? []) : undefined;
    /** @type {Move[]} */
    const written = [];
    /** @param {number} kind @param {number[]} numbers */
    const write = (kind, numbers) => split([tick, kind, ...numbers]).forEach((move) => written.push(move));
    beginAnswers(entries?.filter(({ kind }) => isAnswer(kind) && isTrusted(kind)) ?? [], entries ? undefined : write);

    if (tick === 0 && !entries && page.touch) write(TOUCH_SCREEN, []);
    if (tick === 0) yield* openDocument(this.#start.styled ?? nothing);
    if (entries) yield* this.#followInput(entries);
    else if (this.#start.player) yield* this.#start.player.act((kind, ...numbers) => (write(kind, numbers), apply(kind, numbers)));
    yield* noticeHash();
    yield* landLoads();
    yield* passTime();
    yield* noticeSizes();

    const check = this.#endTick();
    if (this.result) return;
    if (entries) this.#compare(entries, check);
    else if (watch.tick % TICKS_PER_S === 0) write(CHECK, [check]);
    // The last place in the log is kept for its STOP.
    if (this.#logged + written.length >= page.max_moves && !entries) return this.stop();
    this.#logged += written.length;
    for (const move of written) this.moves.push(move);
    this.standing = { tick: watch.tick, score: this.#score, stats: this.#stats, check };
    if (this.#isOver) this.#end("over");
    else if (watch.tick >= page.end_tick) this.#end("clock");
    else if (watch.tick === this.#log.stop?.tick) this.#end("stopped");
  }

  /** Ends the round after its last whole tick. */
  stop() {
    if (!this.result) this.#end("stopped");
  }

  /** @param {Entry[]} entries @returns {Steps} */
  *#followInput(entries) {
    for (const { index, kind, numbers } of entries) {
      if (kind === CHECK || (kind === TOUCH_SCREEN && index === 0)) continue;
      if (isAnswer(kind) && (isTrusted(kind) || this.#start.lenient)) continue;
      const rule = isAnswer(kind) ? "bad_answer" : refusal(kind, numbers);
      if (!rule) yield void apply(kind, numbers);
      else this.result ??= this.conclude("stopped", new IllegalMove(this.#diverged?.index ?? index, this.#diverged ? "diverged" : rule));
    }
  }

  /** Gives the check value so far. */
  #endTick() {
    for (const number of [chance.drawn, this.#score ?? 0, ...Object.values(this.#stats)]) count(number);
    if (watch.trace) {
      follow("text", [document.body?.textContent]);
      watch.hashes.push(watch.hash >>> 0);
      watch.hash = 0;
    }
    const check = watch.check >>> 0;
    if (++watch.tick % TICKS_PER_S === 0 && watch.trace) this.checks.push(check);
    return check;
  }

  /** @param {Entry[]} entries @param {number} check */
  #compare(entries, check) {
    const differing = unusedAnswer() ?? entries.find(({ kind, numbers }) => kind === CHECK && numbers[0] !== check);
    if (differing) this.#diverged ??= { index: differing.index, tick: watch.tick - 1 };
  }

  /** @param {string} ending */
  #end(ending) {
    const { tick, score, check } = this.standing;
    const { ticks, stop } = this.#log;
    const isUnfinished = page.best === "low" && (ending !== "over" || score === null);
    if (!stop && this.#start.player) this.moves.push(isUnfinished ? [tick, STOP] : [tick, STOP, score ?? 0, check]);
    const unplayed = [...ticks].find(([at]) => at >= tick)?.[1][0] ?? (stop && stop.tick > tick ? stop : undefined);
    const [claimed, lastCheck] = stop?.numbers ?? [];
    const differs = unplayed ? ending !== "stopped" : lastCheck !== check;
    if (stop && lastCheck !== undefined && differs) this.#diverged ??= { index: stop.index, tick };
    // The replay is the truth. So a round that differed still counts, if it came to the same score in the same time.
    const counts = !unplayed && !isUnfinished && claimed === (score ?? 0);
    let illegal = unplayed && new IllegalMove(unplayed.index, "game_over");
    if (this.#diverged && !counts) illegal = new IllegalMove(this.#diverged.index, "diverged");
    else if (isUnfinished) illegal ??= new IllegalMove(this.#logged, "unfinished");
    this.result = this.conclude(ending, illegal);
  }

  /** @param {string} ending @param {IllegalMove} [illegal] */
  conclude(ending, illegal) {
    const { tick, score } = this.standing;
    const stats = Object.fromEntries(page.stats.map((name) => [name, this.standing.stats[name] ?? 0]));
    const outcome = {
      ...{ score: score ?? 0, opponent_score: 0, result: "win", ending, duration_ms: Math.floor((tick * 1000) / TICKS_PER_S) },
      ...{ badges: [], board: "" },
    };
    return { tick, score, stats, ending, outcome: illegal ? null : outcome, illegal: illegal ?? null, diverged_at: this.#diverged?.tick ?? null };
  }
}
