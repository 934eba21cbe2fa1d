// A posted round, played again for a page to draw.

import { byFolderRules, checkEntryButton } from "./log/button.js";
import { getJson } from "../ui/api.js";
import { h } from "../ui/dom.js";
import { playback } from "../ui/playback.js";
import { playerCard } from "../ui/player.js";
import { readReplayPath } from "../ui/replay-links.js";
import { reportEntryButton } from "../ui/report.js";
import { SdkError, forPlayer } from "./errors.js";
import { LocalPlay } from "./local-play.js";
import { inShadow } from "./shadow.js";
import { Shown } from "./shown.js";
import { formatScore } from "./wording.js";

/** @typedef {import("./types.js").Rules} Rules */
/** @typedef {import("./types.js").Move} Move */

const FRAME_MS = 20;
const MOVE_MS = 400;

/** @param {Rules} rules @param {string} ticketId */
export async function openReplay(rules, ticketId) {
  // A chat leaves its sentence's punctuation on a link.
  const link = readReplayPath(ticketId.replace(/^\W+|\W+$/g, ""));
  const entry = await getJson(`${rules.routes}/${link.entry}`).catch((/** @type {any} */ error) => {
    if (error.status === 404) throw new SdkError("refused", "No round on the boards has this link.");
    throw forPlayer(error, "This replay could not be loaded.");
  });
  const restart = () => rules.start(entry.setup);
  const [probe, runner] = await Promise.all([restart(), restart()]);
  probe.advanceTo(1);
  return new Replay(rules, { ...entry, query: link.query }, runner, probe.tick > 0);
}

/** A world that moves by itself is replayed in its own time, and any other game move by move. */
class Replay extends Shown {
  /** @type {"replay"} */
  kind = "replay";
  #entry;
  #byTime;
  #position = 0;
  #last;
  #leaving = new AbortController();
  #controls;

  /** @param {Rules} rules @param {any} entry @param {import("./types.js").Runner} runner @param {boolean} byTime */
  constructor(rules, entry, runner, byTime) {
    const restart = () => rules.start(entry.setup);
    super(rules, entry.setup, new LocalPlay(runner, restart, () => this.#seek(this.#position)));
    this.#entry = entry;
    this.#byTime = byTime;
    this.#last = byTime ? Math.floor(entry.outcome.duration_ms / FRAME_MS) + 1 : entry.moves.length;
    this.#controls = playback({
      last: this.#last,
      tickMs: byTime ? FRAME_MS : MOVE_MS,
      stops: byTime
        ? entry.moves.map((/** @type {Move} */ [tick]) => Math.ceil(this.#msOf(tick) / FRAME_MS))
        : null,
      noun: "move",
      draw: (/** @type {number} */ position) => this.#seek(position),
      signal: this.#leaving.signal,
    });
  }

  /** @returns {"playing" | "ended"} */
  get phase() {
    return this.#position === this.#last && !this.game.busy ? "ended" : "playing";
  }

  get elapsedMs() {
    return Math.floor(this.#msOf(this.tick));
  }

  get leftMs() {
    return this.rules.manifest.clock_ms - this.elapsedMs;
  }

  async play() {
    return "not_playing";
  }

  end() {}

  leave() {
    this.listeners.clear();
    this.#leaving.abort();
  }

  panel() {
    const { player, score } = this.#entry;
    const who = h(
      "div",
      { class: "spread" },
      playerCard(player),
      h("strong", null, formatScore(this.rules.manifest, score)),
    );
    return inShadow(
      h(
        "div",
        { class: "panel stack tight" },
        h("span", { class: "eyebrow" }, "Replay"),
        who,
        this.#controls,
        checkEntryButton(this.#entry, byFolderRules(this.rules.start), this.#entry.query),
        reportEntryButton(this.#entry.ticket_id, [player]),
      ),
    );
  }

  /** @param {number} position */
  #seek(position) {
    this.#position = position;
    const game = /** @type {LocalPlay} */ (this.game);
    if (game.busy) return;
    /** @type {Move[]} */
    const log = this.#entry.moves;
    const tick = Math.floor((position * FRAME_MS * this.rules.manifest.ticks_per_s) / 1000);
    if (this.#byTime ? tick < game.tick && position < this.#last : position < game.moves.length)
      return game.rewind();
    const isDue = (/** @type {number} */ index) => (this.#byTime ? log[index][0] <= tick : index < position);
    for (let index = game.moves.length; index < log.length && isDue(index); index++) game.play(log[index]);
    if (this.#byTime) game.advanceTo(position === this.#last ? Infinity : tick);
    this.announce();
  }

  /** @param {number} tick */
  #msOf(tick) {
    return (tick * 1000) / this.rules.manifest.ticks_per_s;
  }
}
