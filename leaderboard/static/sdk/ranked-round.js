// A round with a ticket. It is saved after every move, and goes on whatever the page shows.
//
// It may be open in several tabs. The one that was last looked at or played in runs the game. The others follow its
// saved log, a little behind, and end the round only when that tab has or the whole clock has run out.

import { DIFFERS, EARLY_TICKS, checkEarly } from "./framed/early-check.js";
import { HiddenPlay } from "./hidden-play.js";
import { LocalPlay } from "./local-play.js";
import { Posting } from "./posting.js";
import { Reporter } from "./reporter.js";
import { Round } from "./round.js";
import { Timekeeper } from "./timekeeper.js";

/** @typedef {import("./types.js").SoloGame} SoloGame */
/** @typedef {import("./types.js").Head} Head */
/** @typedef {import("../ui/saved-rounds.js").SavedRound} SavedRound */

const THIS_TAB = Math.random();
const FOLLOWER_LAG_MS = 500;
const TOLERANCE_MS = 1000;
/** A page's log grows with every frame. */
const PAGE_REPORT_GAP_MS = 1000;

export class RankedRound extends Round {
  /** @type {"ranked"} */
  kind = "ranked";
  /** The saved head, as last read. */
  head;
  #saved;
  #time;
  #reporter;
  #posting;
  #onProgress;
  #revision = NaN;
  #attended = false;
  #wasBusy = false;
  /** What the check of a page game's first seconds has found. @type {"not asked" | "nothing" | "differs"} */
  #earlyCheck = "not asked";
  #closing = new AbortController();

  /**
   * `elapsedMs` is given by the tab that has just drawn the ticket. Any other must find the time out.
   * @param {SoloGame} rules
   * @param {SavedRound} saved
   * @param {{elapsedMs?: number, onProgress: (round: RankedRound) => void}} how
   */
  static async open(rules, saved, { elapsedMs, onProgress }) {
    const head = /** @type {Head} */ (saved.head);
    /** @type {RankedRound | undefined} */
    let round = undefined;
    const onChange = () => round?.step(true);
    /** @param {import("./reporter.js").Answer | null} answer */
    function onAnswer(answer) {
      time.hear(answer);
      round?.step();
    }
    const reporter = new Reporter(`${rules.routes}/reports`, head.ticket, onAnswer, rules.frames && PAGE_REPORT_GAP_MS);
    const time = new Timekeeper(saved, head, reporter, elapsedMs);
    const restart = () => rules.start(head.setup);
    try {
      await time.firstAnswer;
      const { clock } = time;
      const onMoves = (/** @type {number} */ from) => round && round.#keep(from);
      const game = rules.manifest.hidden
        ? new HiddenPlay(rules, saved, clock, onChange)
        : (rules.frames?.play(head.setup, { clock, onChange, onMoves }) ?? new LocalPlay(await restart(), restart, onChange));
      round = new RankedRound(rules, head, game, { saved, time, reporter, onProgress });
    } catch (error) {
      reporter.stop();
      throw error;
    }
    round.step();
    return round;
  }

  /**
   * @param {SoloGame} rules
   * @param {Head} head
   * @param {import("./types.js").Play} game
   * @param {{saved: SavedRound, time: Timekeeper, reporter: Reporter, onProgress: (round: RankedRound) => void}} parts
   */
  constructor(rules, head, game, { saved, time, reporter, onProgress }) {
    super(rules, head.setup, game, time.clock);
    this.id = head.id;
    this.event = head.event ?? null;
    this.head = head;
    this.#saved = saved;
    this.#time = time;
    this.#reporter = reporter;
    this.#onProgress = onProgress;
    this.#posting = new Posting(this, saved);
    const { signal } = this.#closing;
    signal.addEventListener(
      "abort",
      saved.onChange(() => this.step(true)),
    );
    const comeBack = () => (this.#attended && !document.hidden ? this.attend() : this.step());
    for (const type of ["focus", "visibilitychange"]) addEventListener(type, comeBack, { signal });
    if (game instanceof HiddenPlay) game.catchUp();
  }

  /** @returns {import("./index.js").Status} */
  get status() {
    const status = this.#posting.status(
      this.#reporter.trouble || (this.game instanceof HiddenPlay ? this.game.trouble : ""),
    );
    const isWarned = this.#earlyCheck === "differs" && status.stage === "playing" && !status.text;
    return isWarned ? { ...status, text: DIFFERS, tone: "bad" } : status;
  }

  get postWithinMs() {
    return this.settled ? null : Math.max(this.head.lifeMs - this.clock.elapsedMs, 0);
  }

  get verdict() {
    return this.head.verdict ?? null;
  }

  /** Whether it is posted, or never will be. */
  get settled() {
    return Boolean(this.head.verdict || this.head.lost);
  }

  /** Whether `state` and `score` are what the verdict will say, or has said. */
  get final() {
    if (!this.result || this.game.busy || this.head.lost === "elsewhere") return false;
    return this.settled || this.isConfirmed;
  }

  /** One that is lost before its seal was never told which moves came in time. */
  get isConfirmed() {
    const { seal, doubtful, verdict } = this.head;
    return Boolean(verdict || !this.needsSeal || (seal && !doubtful));
  }

  /** A game that was ended early has run ahead of the clock, and the verifier takes no round before its time. */
  get aheadMs() {
    const aheadMs = (this.result?.durationMs ?? 0) - this.clock.elapsedMs;
    return aheadMs > TOLERANCE_MS && !this.head.seal ? aheadMs : 0;
  }

  get needsSeal() {
    return this.rules.manifest.real_time && !this.rules.manifest.hidden;
  }

  /** Whether the time left is known, and not just guessed from the device's date. */
  get knowsTime() {
    return this.#time.isSure;
  }

  /** Whether this page shows it. */
  get isAttended() {
    return this.#attended;
  }

  get isShown() {
    return this.#attended && this.head.tab === THIS_TAB;
  }

  /** Makes this the tab that the round is played in. */
  attend() {
    this.#attended = true;
    if (!this.result && this.#saved.head?.tab !== THIS_TAB) this.#saved.update({ tab: THIS_TAB });
    if (!this.result && this.game instanceof HiddenPlay) this.game.catchUp();
    this.step();
    return this;
  }

  leave() {
    this.#attended = false;
    this.listeners.clear();
    this.game.show?.(false);
  }

  /** Forgets a round that was never shown. */
  discard() {
    this.#saved.remove();
    this.step();
  }

  /** @param {number | readonly number[] | null | undefined} move */
  play(move) {
    if (move !== undefined && this.head.tab !== THIS_TAB) this.attend();
    return super.play(move);
  }

  post() {
    return this.#posting.post();
  }

  /** @returns {void} */
  step(changed = false) {
    const moved = this.#readSaved();
    this.#time.watch();
    if (this.result && !this.game.busy && (moved || this.#wasBusy)) this.result = this.game.finish();
    super.step(changed || moved);
    this.#wasBusy = this.game.busy;
    if (this.#posting.advance()) return this.step(true);
    this.#onProgress(this);
    if (!this.isAlive()) this.#close();
  }

  runTo() {
    if (this.head.tab === THIS_TAB) return super.runTo();
    const { elapsedMs } = this.clock;
    const afterLastMove = Math.min((this.moves.at(-1)?.[0] ?? -1) + 1, this.tickAt(elapsedMs));
    this.game.advanceTo(Math.max(this.tickAt(elapsedMs - FOLLOWER_LAG_MS), afterLastMove));
    return elapsedMs - FOLLOWER_LAG_MS;
  }

  /** @param {number} elapsedMs */
  hasEnded(elapsedMs) {
    if (this.head.ended || this.settled) return true;
    return this.head.tab === THIS_TAB ? super.hasEnded(elapsedMs) : elapsedMs >= this.rules.manifest.clock_ms;
  }

  /** @param {import("./types.js").Move} move */
  playAt(move) {
    if (this.game instanceof HiddenPlay) return this.game.play(move);
    const rule = this.game.busy ? "not_playing" : this.game.play(move);
    if (rule) return rule;
    this.#keep(this.moves.length - 1);
    return null;
  }

  finish() {
    super.finish();
    if (!this.head.ended) this.#saved.update({ ended: true });
    this.head = { ...this.head, ended: true };
  }

  isAlive() {
    return !this.result || !this.settled || this.game.busy;
  }

  /** Saves and reports the log's new moves. @param {number} from */
  #keep(from) {
    this.#revision = this.#saved.saveMoves(this.moves, from);
    if (this.needsSeal) this.#reporter.report(this.moves);
    if (this.rules.frames && this.#earlyCheck === "not asked" && this.tick >= EARLY_TICKS) this.#checkEarly();
  }

  async #checkEarly() {
    this.#earlyCheck = "nothing";
    if (this.result || !(await checkEarly(this.rules.routes, this.head.ticket, this.#closing.signal))) return;
    this.#earlyCheck = "differs";
    this.step();
  }

  /** Says whether the log has changed. */
  #readSaved() {
    const head = this.#saved.head;
    this.head = head ?? (this.settled ? this.head : { ...this.head, lost: "elsewhere" });
    if (!head || head.revision === this.#revision) return false;
    const isFirst = Number.isNaN(this.#revision);
    const { moves } = this.#saved;
    this.#revision = head.revision;
    this.game.adopt(moves);
    if (isFirst && this.needsSeal && !head.seal && moves.length) this.#reporter.report(moves);
    return true;
  }

  #close() {
    this.#closing.abort();
    this.#reporter.stop();
  }
}
