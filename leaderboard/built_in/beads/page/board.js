// The board: its lines, its beads, and a button on each point.

import { BEADS } from "../../../rules/index.js";
import { counted, h, show, svg } from "../../../static/sdk/live/index.js";
import { COLOUR, beadOf } from "./sides.js";

const WIDTH = 5;
const POINTS = Array.from({ length: WIDTH * WIDTH }, (_, point) => point);
const CENTRE = 12;
const HOP_MS = 220;
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const xy = (point) => [point % WIDTH, Math.floor(point / WIDTH)];

export function bead(letter) {
  const { side, worth } = beadOf(letter);
  return h("span", { class: `bead ${COLOUR[side]} worth-${worth}`, "aria-hidden": "true" }, worth);
}

export class Board {
  #turned;
  #buttons;
  #trail = svg("polyline", { class: "trail" });
  #letters = "";

  /** `bottom` is the side that sits at the near edge. With no `onPick` the board is only to look at. */
  constructor({ bottom = "player", onPick, onCancel } = {}) {
    this.#turned = bottom === "opponent";
    this.#buttons = POINTS.map((point) =>
      h(onPick ? "button" : "span", {
        class: "point",
        "data-point": point,
        ...(onPick ? { tabindex: point === CENTRE ? 0 : -1 } : { role: "img" }),
        onclick: onPick && (() => onPick(point)),
        onkeydown: onPick && ((event) => (event.key === "Escape" ? onCancel() : this.#walkFocus(event, point))),
        onfocus: () => this.#buttons.forEach((button, other) => (button.tabIndex = other === point ? 0 : -1)),
      }),
    );
    const lines = BEADS.lines.map(([from, to]) => `M${xy(from)}L${xy(to)}`).join("");
    this.element = h(
      "div",
      { class: "beads-board", role: "group", "aria-label": "Board" },
      svg("svg", { viewBox: "-0.5 -0.5 5 5", "aria-hidden": "true" }, svg("path", { d: lines }), this.#trail),
      POINTS.map((place) => this.#buttons[this.#seen(place)]),
    );
  }

  /** `trail` is the path to trace, `held` the point of the bead in hand, and `hops` where it can go. */
  draw(letters, { trail = [], held = null, hops = [], movable = [] } = {}) {
    this.#trail.setAttribute("points", trail.map((point) => xy(this.#seen(point))).join(" "));
    this.element.dataset.board = letters;
    this.#buttons.forEach((button, point) => {
      const letter = letters[point];
      const hop = hops.find(({ to }) => to === point);
      const marks = {
        held: point === held,
        movable: movable.includes(point),
        open: hop?.closed === false,
        closed: hop?.closed === true,
        threatened: hops.some(({ over, closed }) => over === point && !closed),
      };
      Object.entries(marks).forEach((mark) => button.classList.toggle(...mark));
      button.setAttribute("aria-label", this.#describe(point, letter, hop, marks));
      if (letter !== this.#letters[point]) show(button, beadOf(letter) ? bead(letter) : null);
    });
    this.#letters = letters;
  }

  /** Shows how the bead now at the end of `path` came there, from the board `before`. */
  animate(path, before) {
    if (reducedMotion.matches) return;
    const [endX, endY] = xy(this.#seen(path.at(-1)));
    const size = this.#buttons[0].offsetWidth;
    const stops = path
      .map((point) => xy(this.#seen(point)))
      .map(([x, y]) => ({ translate: `${(x - endX) * size}px ${(y - endY) * size}px`, zIndex: 2, easing: "ease" }));
    this.#buttons[path.at(-1)].firstChild?.animate(stops, HOP_MS * (path.length - 1));
    path.slice(1).forEach((to, hop) => {
      const over = (path[hop] + to) / 2;
      if (!beadOf(before[over]) || this.#letters[over] === before[over]) return;
      const captured = bead(before[over]);
      this.#buttons[over].append(captured);
      const timing = { duration: HOP_MS, delay: HOP_MS * (hop + 0.5) };
      captured.animate({ opacity: 0, scale: 1.5 }, timing).onfinish = () => captured.remove();
    });
  }

  /** Gives the keyboard back to the point that last had it. */
  focus() {
    this.#buttons.find((button) => button.tabIndex === 0).focus({ preventScroll: true });
  }

  /** Where a point is on the screen. Turning the board twice undoes it, so this also goes the other way. */
  #seen(point) {
    return this.#turned ? POINTS.length - 1 - point : point;
  }

  #walkFocus(event, point) {
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    const [x, y] = xy(this.#seen(point)).map((at, axis) => at + ARROWS[event.key][axis]);
    if (Math.min(x, y) >= 0 && Math.max(x, y) < WIDTH) this.#buttons[this.#seen(y * WIDTH + x)].focus();
  }

  #describe(point, letter, hop, { held, movable, open, closed }) {
    const [x, y] = xy(this.#seen(point));
    const standing = beadOf(letter);
    return [
      `Row ${y + 1}, column ${x + 1}`,
      standing ? `${COLOUR[standing.side]} bead, ${counted(standing.worth, "point")}` : "empty",
      held && "selected",
      movable && "can move",
      open && (hop.over === null ? "slide here" : "jump here"),
      closed && "closed by the landing limit",
    ]
      .filter(Boolean)
      .join(", ");
  }
}

/** A picture of a position. */
export function stillBoard(letters) {
  const board = new Board();
  board.draw(letters);
  board.element.setAttribute("aria-hidden", "true");
  return board.element;
}
