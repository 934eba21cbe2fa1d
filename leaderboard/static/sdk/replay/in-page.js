// A posted round, played again for the game's own page to draw.

import { getJson, siteUrl } from "../../ui/api.js";
import { h } from "../../ui/dom.js";
import { readReplayPath } from "../../ui/replay-links.js";
import { SdkError, forPlayer } from "../errors.js";
import { Shown } from "../shown.js";
import { boardLink, challengeButton } from "./links.js";
import { controls, entryFacts } from "./parts.js";
import { stepping } from "./stepping.js";

/** @typedef {import("../types.js").SoloGame} SoloGame */

const FRAME_MS = 20;

/** @param {SoloGame} game @param {string} ticketId */
export async function openReplay(game, ticketId) {
  // A chat leaves its sentence's punctuation on a link.
  const link = readReplayPath(ticketId.replace(/^\W+|\W+$/g, ""));
  const entry = await getJson(`/api/games/${game.manifest.name}/${link.entry}`).catch((/** @type {any} */ error) => {
    if (error.status === 404) throw new SdkError("refused", "No round on the boards has this link.");
    throw forPlayer(error, "This replay could not be loaded.");
  });
  /** @type {Replay | null} */
  let replay = null;
  const onChange = () => replay?.announce();
  const steps = game.frames?.watch(entry, onChange) ?? (await stepping(game, entry, FRAME_MS, onChange));
  return (replay = new Replay(game, entry, link, steps));
}

/** @extends {Shown<import("../types.js").Position>} */
class Replay extends Shown {
  /** @type {"replay"} */
  kind = "replay";
  #steps;
  #stats;
  #parts;
  #leaving = new AbortController();

  /**
   * @param {SoloGame} game
   * @param {import("./parts.js").Entry} entry
   * @param {import("./parts.js").Link} link
   * @param {import("../types.js").Stepping} steps
   */
  constructor(game, entry, link, steps) {
    super(game, entry.setup, steps.play);
    this.id = entry.ticket_id;
    this.#steps = steps;
    this.#stats = entry.stats;
    const { signal } = this.#leaving;
    const boards = siteUrl(`/games/${game.manifest.name}/boards`);
    const links = [challengeButton(game.manifest, entry, signal), boardLink(entry, boards)];
    this.#parts = [controls(game, steps, signal), entryFacts(game, entry, link, (path) => `${boards}#/replay/${path}`, links)];
  }

  /** @returns {"playing" | "ended"} */
  get phase() {
    return this.#steps.hasEnded() ? "ended" : "playing";
  }

  get final() {
    return this.phase === "ended";
  }

  get stats() {
    return this.final ? this.#stats : null;
  }

  get elapsedMs() {
    return this.#steps.elapsedMs();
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
    this.#steps.close?.();
  }

  panel() {
    return this.isolated(h("div", { class: "stack" }, this.#parts));
  }
}
