// One sandboxed frame, in which a game's own page plays one round under the recorder.
//
// The game shares the frame with the recorder, so nothing that comes from it is trusted.

import { siteUrl } from "../../ui/api.js";
import { h } from "../../ui/dom.js";
import { SdkError } from "../errors.js";
import { readMessage } from "./messages.js";

/** @typedef {import("./types.js").Message} Message */

/** A frame that has loaded and says nothing for this long holds an error page. */
const SILENCE_MS = 5000;
const NOT_LOADED = "The game could not be loaded. Check your connection, or reload the page.";

/** One listener serves all frames, so a frame that is removed leaves none behind. @param {MessageEvent} event */
function deliver({ source, data }) {
  const frame = [...document.querySelectorAll("iframe")].find((each) => each.contentWindow === source);
  frame?.dispatchEvent(new CustomEvent("said", { detail: data }));
}

export class GameFrame {
  /** @type {(message: Message) => void} */
  onMessage = () => {};
  #hasSpoken = false;
  #loads = 0;
  #resolve = () => {};
  #reject = (/** @type {SdkError} */ _error) => {};

  /** It loads once `parent` is in the page, and is not seen until it starts. @param {import("./types.js").Source} source @param {Element} parent */
  constructor({ manifest, path, sandbox, allow }, parent) {
    const [width, height] = manifest.screen;
    /** @type {HTMLIFrameElement} */
    this.element = h("iframe", { sandbox, allow, width, height, title: manifest.title, class: "unseen", inert: true, src: siteUrl(path) });
    /** Settles when the frame has all of the game's files, and has run none. @type {Promise<void>} */
    this.ready = new Promise((resolve, reject) => ([this.#resolve, this.#reject] = [resolve, reject]));
    this.ready.catch(() => this.remove());
    addEventListener("message", deliver);
    this.element.addEventListener("said", (event) => this.#hear(readMessage(/** @type {CustomEvent} */ (event).detail)));
    this.element.addEventListener("load", () => this.#onLoad());
    parent.append(this.element);
  }

  /** @param {object} message */
  send(message) {
    this.element.contentWindow?.postMessage(message, "*");
  }

  /** @param {"ranked" | "practice" | "watch"} mode @param {import("../types.js").Setup} setup @param {object} more */
  start(mode, { seed, ...options }, more) {
    this.send({ type: "start", mode, seed, options, ...more });
  }

  /** @param {boolean} takesInput */
  reveal(takesInput) {
    this.element.classList.remove("unseen");
    this.element.inert = !takesInput;
  }

  remove() {
    this.onMessage = () => {};
    this.element.remove();
  }

  /** @param {Message | null} message */
  #hear(message) {
    this.#hasSpoken = true;
    if (message?.type === "ready") this.#resolve();
    else if (message?.type === "failed") this.#fail();
    else if (message) this.onMessage(message);
  }

  #onLoad() {
    if (this.#loads++) this.onMessage({ type: "left" });
    else setTimeout(() => this.#hasSpoken || this.#fail(), SILENCE_MS);
  }

  #fail() {
    this.#reject(new SdkError("unreachable", NOT_LOADED));
  }
}
