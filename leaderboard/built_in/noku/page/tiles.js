// The 5 by 5 board. Each side has a mark of its own shape, so colour is never the only cue.

import { h } from "../../../static/ui/dom.js";
import { icon } from "../../../static/ui/icons.js";

const SIDE = 5;
const OWNERS = { B: "blue", C: "coral", ".": "empty" };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const rowAndColumn = (tile) => [Math.floor(tile / SIDE), tile % SIDE];

export class Tiles {
  #tiles;
  #playable;
  #pincered = new Set();

  /** With `onPick(tile)` it can be played. Without, it is a picture. */
  constructor(onPick) {
    this.#playable = Boolean(onPick);
    this.#tiles = Array.from({ length: SIDE * SIDE }, (_, tile) => {
      const controls = onPick && {
        tabindex: -1,
        // A press is quicker than a click. A key or a screen reader gives a click with no press.
        onpointerdown: ({ button }) => button === 0 && onPick(tile),
        onclick: ({ detail }) => detail === 0 && onPick(tile),
      };
      return h(onPick ? "button" : "span", { class: "tile", ...controls }, icon("pincer"));
    });
    this.element = h(
      "div",
      { class: "tiles", role: onPick ? "group" : "img", "aria-label": "Board" },
      this.#tiles,
    );
  }

  draw(round, flips = []) {
    for (const { tile, pincered } of flips) {
      this.#pincered.delete(tile);
      pincered.forEach((taken) => this.#pincered.add(taken));
    }
    this.#tiles.forEach((element, tile) => {
      const owner = OWNERS[round.board[tile]];
      const guarded = !round.over && round.guardedUntil(tile) > round.step;
      if (!guarded) this.#pincered.delete(tile);
      element.dataset.owner = owner;
      element.classList.toggle("guarded", guarded);
      element.classList.toggle("pincered", this.#pincered.has(tile));
      if (!this.#playable) return;
      const [row, column] = rowAndColumn(tile);
      element.classList.toggle("open", !round.refusal(tile));
      element.setAttribute(
        "aria-label",
        `Row ${row + 1}, column ${column + 1}: ${owner}${guarded ? ", guarded" : ""}`,
      );
    });
    // After a stall, only the latest flips are still news.
    for (const { tile, pincered } of flips.slice(-2)) {
      this.#animate(tile, "flip");
      pincered.forEach((taken) => this.#animate(taken, "pinch"));
    }
  }

  refuse(tile) {
    this.#animate(tile, "shake");
  }

  /** Puts the keyboard on a tile, and lets the arrow keys move it until `signal` aborts. */
  takeKeys(tile, signal) {
    const focus = (next) => {
      this.#tiles[tile].tabIndex = -1;
      tile = next;
      this.#tiles[tile].tabIndex = 0;
      this.#tiles[tile].focus({ preventScroll: true });
    };
    const move = (event) => {
      if (!ARROWS[event.key] || event.altKey || document.querySelector("dialog")) return;
      event.preventDefault();
      const focused = this.#tiles.indexOf(document.activeElement);
      const [row, column] = rowAndColumn(focused < 0 ? tile : focused).map((at, axis) =>
        Math.min(Math.max(at + ARROWS[event.key][axis], 0), SIDE - 1),
      );
      focus(row * SIDE + column);
    };
    addEventListener("keydown", move, { signal });
    requestAnimationFrame(() => signal.aborted || focus(tile));
  }

  #animate(tile, name) {
    const element = this.#tiles[tile];
    element.dataset.motion = name;
    element.onanimationend = () => delete element.dataset.motion;
  }
}
