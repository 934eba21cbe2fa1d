// The place of a game's frames in a page. Each has the game's own size, and is scaled to fit.

import { h } from "../../ui/dom.js";
import { GameFrame } from "./frame.js";

export class Stage {
  /** A frame cannot be moved without loading again, so one that waits for its round is here already. @type {GameFrame | null} */
  #spare = null;

  /** @param {import("./types.js").Source} source */
  constructor(source) {
    const [width, height] = source.manifest.screen;
    this.source = source;
    /** @type {HTMLElement} */
    this.element = h("div", { class: "game-stage", style: { "--ratio": width / height } });
    new ResizeObserver(([{ contentRect }]) => this.element.style.setProperty("--scale", `${contentRect.width / width}`)).observe(this.element);
  }

  /** Loads the game, so that the next round need not wait for it. */
  async prepare() {
    const frame = (this.#spare ??= new GameFrame(this.source, this.element));
    await frame.ready.catch((error) => {
      if (this.#spare === frame) this.#spare = null;
      throw error;
    });
  }

  newFrame() {
    const frame = this.#spare ?? new GameFrame(this.source, this.element);
    this.#spare = null;
    return frame;
  }

  /** Gives the keys to the game that is being played. */
  focus() {
    /** @type {HTMLElement | null} */ (this.element.querySelector("iframe:not([inert])"))?.focus({ preventScroll: true });
  }
}
