// A match against the computer. It runs in the page, is never rated, and is kept in the browser until the next one.

import { h } from "../../ui/dom.js";
import { currentPlayer } from "../../ui/me.js";
import { go } from "../../ui/router.js";
import { Stored } from "../../ui/storage.js";
import { Match } from "./match.js";
import { shareMatch } from "./result.js";

/** @typedef {import("./types.js").PageGame} PageGame */
/** @typedef {{setup: Record<string, unknown>, seat: number, level: string, log: number[][], clockMs: number}} Kept */

const TICK_MS = 250;
/** A longer gap between two ticks is a sleeping device, and is not counted. */
const LONGEST_TICK_MS = 2000;
const SAVE_EVERY_MS = 1000;
/** Even an easy opponent is seen to think. */
const LEAST_THINKING_MS = 600;
const RETRY_MS = 3000;
const STUCK = "The computer could not move. The clock stands still while it tries again.";

/** @param {PageGame} game */
const shelf = ({ manifest }) => new Stored(`computer-match:${manifest.name}`, 1, null);

/** @param {PageGame} game @returns {(Kept & {ended?: boolean}) | null} */
export const keptMatch = (game) => shelf(game).get();

/** Keeps a new match, for `ComputerMatch.open`. @param {PageGame} game @param {number} seat @param {string} level */
export function newMatch(game, seat, level) {
  const chance = [...crypto.getRandomValues(new Uint32Array(8))];
  const secret = chance.map((number) => number.toString(16).padStart(8, "0")).join("");
  shelf(game).set({ setup: game.manifest.hidden ? { secret } : { seed: chance[0] }, seat, level, log: [], clockMs: 0 });
}

/** @param {string} name */
const standIn = (name) => ({ wallet: "", guest: false, card: null, name });

export class ComputerMatch extends Match {
  /** @type {"computer"} */
  kind = "computer";
  #kept;
  #shelf;
  #position;
  #thinker;
  #thinking = false;
  #tickedAt = performance.now();
  #savedMs = 0;

  /**
   * Gives nothing where the kept match is not one of today's rules.
   * @param {PageGame} game @param {import("./types.js").Computer} computer @param {Kept} kept @param {AbortSignal} signal
   */
  static async open(game, computer, kept, signal) {
    const position = await computer.start(kept.setup);
    if (signal.aborted) return null;
    if (kept.log.some((move) => position.play(move))) return void shelf(game).remove();
    return new ComputerMatch(game, position, computer.thinker(signal), kept, signal);
  }

  /**
   * @param {PageGame} game @param {import("./types.js").Position} position @param {import("./types.js").Thinker} thinker
   * @param {Kept} kept @param {AbortSignal} signal
   */
  constructor(game, position, thinker, kept, signal) {
    super(game, kept.seat, signal);
    this.#position = position;
    this.#thinker = thinker;
    this.#kept = kept;
    this.#shelf = shelf(game);
    const players = [currentPlayer() ?? standIn("You"), standIn(`Computer (${kept.level})`)];
    this.players = (kept.seat ? players.reverse() : players).map((player) => ({ ...player, rating: null, change: null, away: false }));
    const options = Object.entries(game.manifest.options).map(([name, [word]]) => [name, word]);
    this.setup = { ...Object.fromEntries(options), ...(game.manifest.hidden ? {} : kept.setup) };
    this.rated = false;
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticking));
    this.#settle();
  }

  get elapsedMs() {
    return this.outcome?.duration_ms ?? this.#kept.clockMs;
  }

  /** @param {number[]} numbers */
  submit(numbers) {
    this.#tick();
    return this.outcome ? "not_playing" : this.#move(this.#kept.seat, numbers);
  }

  async resign() {
    if (!this.outcome) this.#move(this.#kept.seat, []);
  }

  afterwards() {
    const { seat, level } = this.#kept;
    const again = () => {
      newMatch(this.game, seat, level);
      go("computer/play");
    };
    return [
      h("div", { class: "row fill" }, h("button", { class: "button primary", onclick: again }, "Play again"), shareMatch(this)),
      h(
        "div",
        { class: "row fill" },
        h("a", { class: "button slim", href: "#/computer" }, "Level and side"),
        h("a", { class: "button slim", href: "#/" }, "Play a person"),
      ),
      h("p", { class: "muted small centre" }, "A match against the computer is unrated."),
    ];
  }

  get #computerOwes() {
    return !this.outcome && this.#position.turn.includes(1 - this.#kept.seat);
  }

  /** The clock runs only while the match is in view, and the computer never loses by it. */
  #tick() {
    const [kept, passedMs] = [this.#kept, performance.now() - this.#tickedAt];
    this.#tickedAt += passedMs;
    if (this.dueMs === null || document.hidden || this.complaint) return;
    const latestMs = this.#computerOwes ? this.dueMs - 1000 / this.game.manifest.ticks_per_s : this.dueMs;
    kept.clockMs = Math.max(kept.clockMs, Math.min(kept.clockMs + Math.min(passedMs, LONGEST_TICK_MS), latestMs));
    if (kept.clockMs >= this.dueMs) this.#settle();
    else if (kept.clockMs - this.#savedMs >= SAVE_EVERY_MS) this.#save();
  }

  /** @param {number} seat @param {number[]} numbers */
  #move(seat, numbers) {
    const move = [Math.floor((this.#kept.clockMs * this.game.manifest.ticks_per_s) / 1000), seat, ...numbers];
    const illegal = this.#position.play(move);
    if (illegal) return illegal.rule;
    this.#kept.log.push(move);
    this.#settle();
    return null;
  }

  #settle() {
    const [position, outcome] = [this.#position, this.#position.outcome()];
    const hasEnded = position.over || this.#kept.clockMs >= outcome.duration_ms;
    [this.outcome, this.dueMs] = hasEnded ? [outcome, null] : [null, outcome.duration_ms];
    this.moves = this.game.manifest.hidden && !hasEnded ? [] : position.moves.map((move) => [...move]);
    this.showPosition(position);
    this.#save();
    this.announce();
    this.#think();
  }

  #save() {
    this.#savedMs = this.#kept.clockMs;
    this.#shelf.set({ ...this.#kept, ended: this.outcome !== null });
  }

  async #think() {
    if (this.#thinking || !this.#computerOwes || this.signal.aborted) return;
    this.#thinking = true;
    const { setup, level, log } = this.#kept;
    const [seat, known] = [1 - this.#kept.seat, log.length];
    const pause = new Promise((wake) => setTimeout(wake, LEAST_THINKING_MS));
    const numbers = await this.#thinker({ setup, moves: this.#position.moves.map((move) => [...move]), seat, level }).catch(console.error);
    await pause;
    this.#thinking = false;
    if (!this.#computerOwes || this.signal.aborted) return;
    this.complaint = "";
    if (numbers?.length && !this.#move(seat, numbers)) return;
    // Where both choose at once, the player's move may have made the computer's illegal.
    if (log.length > known) return void this.#think();
    this.complaint = STUCK;
    this.announce();
    setTimeout(() => this.#think(), RETRY_MS);
  }
}
