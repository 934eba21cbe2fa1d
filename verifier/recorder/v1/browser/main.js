// The recorder in a game's frame. docs/recorder.md lists what it and the page around it say to each other.

import { TICKS_PER_S } from "../shared/log.js";
import { page } from "../shared/page.js";
import { document, listenFirst, win } from "../shared/patch.js";
import { Round } from "../shared/round.js";
import { report, watch } from "../shared/watch.js";
import { fetchAll, host, styled } from "./host.js";
import { isHidden, Pace } from "./pace.js";
import { act, comeBack, listen, noticeFocus, senses } from "./senses.js";

const PROGRESS_EVERY_MS = 100;

const { parent, performance, setTimeout } = win;
const isAlone = parent === win;
const hasTouchScreen = win.matchMedia("(pointer: coarse)").matches;

/** @param {object} message */
const tell = (message) => isAlone || parent.postMessage(message, "*");

class Session {
  #round;
  #pace;
  #mode;
  #toldAtMs = 0;
  #hasEnded = false;
  #isStopping = false;
  /** A `progress` is owed at this tick. */
  #owedAt = Infinity;
  /** A player who comes back to a round takes over at this tick. */
  #opensAt = 0;

  /** @param {any} start */
  constructor({ mode, seed, options, log, elapsed_ms = 0, storage, speed = 1, trace }) {
    this.#mode = mode;
    const player = mode === "watch" ? undefined : { touch: hasTouchScreen, act };
    if (mode === "practice") page.onStorage = onceATask((items) => tell({ type: "storage", storage: { ...items } }));
    this.#round = new Round({ seed, options, log, trace, player, styled, storage: mode === "practice" ? storage : undefined });
    this.#pace = new Pace(this.#round, () => this.#onTick());
    this.#pace.isStrict = mode === "ranked";
    this.#pace.play(mode === "ranked" ? 1 : speed, mode === "ranked" ? elapsed_ms : 0);
    if (player && log?.length) {
      this.#opensAt = Math.max(log.at(-1)[0] + 1, (elapsed_ms * TICKS_PER_S) / 1000);
      comeBack();
    }
    this.#owedAt = 0;
    this.#onTick();
  }

  /** @param {any} message */
  obey({ type, speed = 1, tick, ticks, draw = true, elapsed_ms }) {
    const pace = this.#pace;
    if (type === "stop") this.#isStopping = true;
    if (type === "stop" && pace.isBetweenTicks) this.#onTick();
    if (type === "clock" && pace.isStrict) pace.play(1, elapsed_ms);
    if (pace.isStrict || (this.#hasEnded && this.#mode === "watch")) return;
    if (type === "pause") pace.halt();
    if (type === "play") pace.play(speed);
    if (type !== "seek" && type !== "step") return;
    pace.draws = draw;
    pace.runTo((this.#owedAt = type === "seek" ? tick : pace.goal + ticks));
    if (pace.isBetweenTicks) this.#onTick();
  }

  #onTick() {
    const round = this.#round;
    senses.isOpen = this.#mode !== "watch" && watch.tick >= this.#opensAt;
    if (this.#isStopping && (this.#mode === "watch" || !round.isFollowing)) round.stop();
    if (this.#hasEnded) return;
    if (round.result || watch.tick >= this.#owedAt || performance.now() - this.#toldAtMs >= PROGRESS_EVERY_MS) this.tellProgress();
    if (!round.result) return;
    this.#hasEnded = true;
    this.#pace.isStrict = false;
    if (this.#mode === "watch") this.#pace.halt();
    tell({ type: "ended", ...round.result, calls: watch.calls, errors: watch.errors, lacks: [...watch.lacks] });
  }

  tellProgress() {
    if (this.#hasEnded) return;
    const { standing, moves } = this.#round;
    const { tick, score, stats } = standing;
    this.#toldAtMs = performance.now();
    if (tick >= this.#owedAt) this.#owedAt = Infinity;
    const hashes = watch.trace && watch.hashes.splice(0);
    tell({ type: "progress", tick, score, stats, moves: moves.splice(0), behind: Math.max(this.#pace.goal - tick, 0), hashes });
  }
}

/** @template T @param {(value: T) => void} call @returns {(value: T) => void} */
function onceATask(call) {
  let isDue = false;
  return (value) => {
    if (!isDue) setTimeout(() => ((isDue = false), call(value)));
    isDue = true;
  };
}

/** @type {Session | undefined} */
let session;

listenFirst(win, "message", (event) => {
  if (!event.isTrusted || event.source !== parent) return;
  if (event.data?.type === "start") session ??= new Session(event.data);
  else session?.obey(event.data ?? {});
});
listenFirst(win, "pagehide", () => (session?.tellProgress(), tell({ type: "left" })));
listenFirst(win, "visibilitychange", ({ isTrusted }) => isTrusted && (noticeFocus(!isHidden()), session?.tellProgress()));
listenFirst(win, "unhandledrejection", ({ reason }) => report(reason));
listen();

Object.assign(page, JSON.parse(document.currentScript.dataset.settings), host, {
  onError: (/** @type {number} */ tick, /** @type {string} */ text) => tell({ type: "error", tick, text }),
});
const names = Object.keys(page.files);
fetchAll(names, (done) => tell({ type: "loading", done, total: names.length })).then(
  () => (isAlone ? (session = new Session({ mode: "practice", seed: Date.now() >>> 0 })) : tell({ type: "ready" })),
  (error) => tell({ type: "failed", cause: String(error.message) }),
);
