// A game's rounds in this browser: those that this tab starts, and those of other tabs and earlier visits.

import { toHex } from "../ui/bytes.js";
import { Clock } from "./clock.js";
import { SdkError } from "./errors.js";
import { confirmAnotherTry } from "./event-tries.js";
import { HiddenPlay } from "./hidden-play.js";
import { LocalPlay } from "./local-play.js";
import { RankedRound } from "./ranked-round.js";
import { Round } from "./round.js";
import { SavedRound } from "../ui/saved-rounds.js";
import { drawTicket, whileWaiting } from "./tickets.js";

/** @typedef {import("./types.js").Options} Options */

const PRACTICE_COUNTDOWN_MS = 3000;
const SECRET_BYTES = 32;
/** A settled round stays this long after its start, for the tabs that have yet to hear of it. */
const KEEP_SETTLED_MS = 3_600_000;
/** A round that no page of its game has opened by then is of no more use. */
const KEEP_EXPIRED_MS = 30 * 24 * 3_600_000;

const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

export class Rounds {
  #rules;
  /** @type {Map<string, Promise<RankedRound>>} */
  #opening = new Map();
  /** @type {Map<string, RankedRound>} */
  #open = new Map();
  /** @type {Set<(round: RankedRound) => void>} */
  #listeners = new Set();
  /** @type {Promise<RankedRound> | null} */
  #starting = null;

  /** @param {import("./types.js").SoloGame} rules */
  constructor(rules) {
    this.#rules = rules;
  }

  /** Opens what is saved, and from then on what other tabs save. */
  async load() {
    for (const saved of SavedRound.all()) if (isStale(saved.head)) saved.remove();
    addEventListener("storage", ({ oldValue }) => oldValue === null && this.#openSaved());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#openSaved());
    await this.#openSaved();
  }

  /** The newest first. */
  all() {
    return [...this.#open.values()].sort((one, other) => other.head.startsAt - one.head.startsAt);
  }

  pending() {
    return this.all().filter((round) => !round.settled);
  }

  /** When the newest round started, posted or not. */
  lastStart() {
    const heads = SavedRound.all().map(({ head }) => head);
    return Math.max(...heads.map((head) => (head?.game === this.#rules.manifest.name ? head.startsAt : 0)));
  }

  /** @param {string} id */
  find(id) {
    return this.#open.get(id);
  }

  /** Calls back whenever a ranked round may have changed, on screen or off. @param {(round: RankedRound) => void} listener */
  onProgress(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** A double tap draws one ticket. @param {Options} options @param {string | null} [event] */
  start(options, event) {
    this.#starting ??= this.#start(options, event).finally(() => (this.#starting = null));
    return this.#starting;
  }

  /** A hidden game has nothing to draw before its first view. @param {RankedRound} round */
  async attend(round) {
    if (round.game instanceof HiddenPlay && !round.head.seen) await whileWaiting(round.game.catchUp());
    if (round.game instanceof HiddenPlay && !round.head.seen) throw new SdkError("lost", round.status.text);
    return round.attend();
  }

  /** @param {Options} options @param {number} [seed] */
  async practice(options, seed = randomSeed()) {
    const rules = this.#rules;
    const { hidden, real_time } = rules.manifest;
    const chance = hidden
      ? { secret: toHex(crypto.getRandomValues(new Uint8Array(SECRET_BYTES))) }
      : { seed };
    const setup = { ...options, ...chance };
    const restart = () => rules.start(setup);
    /** @type {Round} */
    let round;
    if (rules.frames) {
      await rules.frames.prepare();
      const clock = new Clock(0);
      round = new Round(rules, setup, rules.frames.play(setup, { clock, onChange: () => round.step(true) }), clock);
    } else {
      const game = new LocalPlay(await restart(), restart, () => {});
      round = new Round(rules, setup, game, new Clock(real_time && !hidden ? -PRACTICE_COUNTDOWN_MS : 0));
    }
    round.step();
    return round;
  }

  /** @param {Options} options @param {string | null} [event] */
  async #start(options, event) {
    if (event && this.pending().some((round) => round.event === event || round.isAttended)) await confirmAnotherTry();
    // The clock runs from the ticket, so the game's files come first.
    if (this.#rules.frames) await whileWaiting(this.#rules.frames.prepare());
    const { saved, elapsedMs } = await drawTicket(this.#rules, options, event);
    return this.attend(await this.#openOne(saved, elapsedMs));
  }

  async #openSaved() {
    const wanted = SavedRound.all().filter(
      ({ head }) => head?.game === this.#rules.manifest.name && !head.verdict,
    );
    await Promise.all(wanted.map((saved) => this.#openOne(saved).catch(console.error)));
  }

  /** @param {SavedRound} saved @param {number} [elapsedMs] */
  #openOne(saved, elapsedMs) {
    const onProgress = (/** @type {RankedRound} */ round) => {
      this.#open.set(saved.id, round);
      this.#listeners.forEach((listener) => listener(round));
    };
    const opening =
      this.#opening.get(saved.id) ?? RankedRound.open(this.#rules, saved, { elapsedMs, onProgress });
    this.#opening.set(saved.id, opening);
    opening.catch(() => this.#opening.delete(saved.id));
    return opening;
  }
}

/** @param {import("./types.js").Head | null} head */
function isStale(head) {
  if (!head) return false;
  return (
    Date.now() - head.startsAt > (head.verdict || head.lost ? KEEP_SETTLED_MS : head.lifeMs + KEEP_EXPIRED_MS)
  );
}
