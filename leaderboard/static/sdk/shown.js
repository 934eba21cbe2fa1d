// What a page draws, whether it is being played or replayed.

import { SdkError } from "./errors.js";

/** @typedef {import("./types.js").SoloGame} SoloGame */
/** @typedef {import("./index.js").Status} Status */

/** @template {import("./types.js").Position} [Game=import("./types.js").Play] */
export class Shown {
  /** @type {string | null} */
  id = null;
  /** @type {string | null} */
  event = null;
  /** @type {Set<(round: any) => void>} */
  listeners = new Set();

  /** @param {SoloGame} rules @param {import("./types.js").Setup} setup @param {Game} game */
  constructor(rules, setup, game) {
    this.rules = rules;
    this.setup = setup;
    this.game = game;
  }

  get options() {
    const chosen = Object.entries(this.rules.manifest.options);
    return Object.fromEntries(chosen.map(([name, words]) => [name, String(this.setup[name] ?? words[0])]));
  }

  get state() {
    return this.game.state;
  }

  get view() {
    return this.game.view;
  }

  get score() {
    return this.game.score;
  }

  /** @returns {Record<string, number> | null} */
  get stats() {
    return null;
  }

  get over() {
    return this.game.over;
  }

  get tick() {
    return this.game.tick;
  }

  get moves() {
    return this.game.moves;
  }

  /** @returns {Status} */
  get status() {
    return { stage: "unranked", text: "", tone: "" };
  }

  /** @returns {import("./index.js").Verdict | null} */
  get verdict() {
    return null;
  }

  /** @returns {number | null} */
  get postWithinMs() {
    return null;
  }

  /** @returns {Promise<import("./index.js").Verdict>} */
  async post() {
    throw new SdkError("refused", "Only a ranked round can be posted.");
  }

  /** @param {(round: any) => void} listener */
  onChange(listener) {
    this.listeners.add(listener);
    listener(this);
    return () => void this.listeners.delete(listener);
  }

  /** @param {HTMLElement} element */
  isolated(element) {
    return this.rules.isolate?.(element) ?? element;
  }

  /** A page's fault in drawing must not keep the round from being saved and sent. */
  announce() {
    for (const listener of [...this.listeners]) {
      try {
        listener(this);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
