// Draws Orchard's views. A picture depends on its view alone, so a replay can jump to any moment.

import { disc, drawFruit, FRUITS } from "./fruits.js";

/** @typedef {ReturnType<typeof import("../rules.js").view>} View */

/** What the canvas shows, in the rules' units. */
const FRAME = { left: -12, top: -92, width: 424, height: 624 };
const COLOURS = { wood: "#b9814a", inside: "#1c3329", line: "#fff8e860", danger: "#ff6550", text: "#fff8e8" };
const JUICE_DROPS = 10;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Crate {
  #pen;
  #repaint = () => {};

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    new ResizeObserver(() => {
      canvas.width = Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 3));
      canvas.height = Math.round((canvas.width * FRAME.height) / FRAME.width);
      this.#repaint();
    }).observe(canvas);
  }

  /** Where a pointer is, in the rules' units. @param {PointerEvent} event */
  xOf({ clientX }) {
    const { left, width } = this.#pen.canvas.getBoundingClientRect();
    return FRAME.left + ((clientX - left) / width) * FRAME.width;
  }

  /** @param {View} view @param {number | null} aim Where the next fruit is held, if it is. */
  draw(view, aim) {
    this.#repaint = () => this.draw(view, aim);
    const pen = this.#pen;
    const scale = pen.canvas.width / FRAME.width;
    pen.setTransform(scale, 0, 0, scale, -FRAME.left * scale, -FRAME.top * scale);
    pen.clearRect(FRAME.left, FRAME.top, FRAME.width, FRAME.height);
    this.#box(view);
    if (aim !== null) this.#held(view, aim);
    for (const fruit of view.fruits) drawFruit(pen, fruit, view.spill > 0 && fruit.y < 2 * fruit.radius);
    this.#rim(view);
    this.#kinds(view);
    for (const merge of view.merges) this.#splash(merge, view.crate);
  }

  /** @param {View} view */
  #box({ crate: { width, height } }) {
    const pen = this.#pen;
    pen.fillStyle = COLOURS.wood;
    pen.beginPath();
    pen.roundRect(-10, -6, width + 20, height + 16, [5, 5, 14, 14]);
    pen.fill();
    pen.fillStyle = COLOURS.inside;
    pen.fillRect(0, -7, width, height + 7);
  }

  /** The line turns red from its middle, as the time above it runs out. @param {View} view */
  #rim({ crate: { width }, spill }) {
    const pen = this.#pen;
    pen.fillStyle = spill > 0 ? COLOURS.danger : COLOURS.line;
    for (let x = 5; x < width; x += 20) pen.fillRect(x, -1, 10, 2);
    pen.fillRect((width * (1 - spill)) / 2, -4, width * spill, 8);
  }

  /** @param {View} view @param {number} aim */
  #held({ crate, held, reload }, aim) {
    const radius = crate.radii[held];
    const x = Math.max(radius, Math.min(crate.width - radius, aim));
    for (let y = crate.dropY; y < crate.height; y += 14) disc(this.#pen, x, y, 1.8, COLOURS.line);
    drawFruit(this.#pen, { kind: held, x, y: crate.dropY, radius: radius * Math.max(1 - 2 * reload, 0) });
  }

  /** The kinds in order, with those dimmed that are larger than any in the crate. @param {View} view */
  #kinds({ crate, fruits }) {
    const largest = Math.max(0, ...fruits.map((fruit) => fruit.kind));
    for (const kind of FRUITS.keys()) {
      this.#pen.globalAlpha = kind > largest ? 0.4 : 1;
      const x = ((kind + 0.5) * crate.width) / FRUITS.length - 2;
      drawFruit(this.#pen, { kind, x, y: crate.height + 38, radius: 10 + kind });
    }
    this.#pen.globalAlpha = 1;
  }

  /** @param {View["merges"][number]} merge @param {View["crate"]} crate */
  #splash({ x, y, kind, points, chain, age }, { radii, width }) {
    const pen = this.#pen;
    const spread = Math.min(2.5 * age, 1);
    for (let drop = 0; drop < JUICE_DROPS && !calm.matches; drop++) {
      const angle = (2 * Math.PI * drop) / JUICE_DROPS + x;
      const reach = radii[kind] + (30 + 20 * (drop % 3)) * Math.sqrt(spread);
      const size = (5 + kind) * (1 - spread);
      disc(pen, x + reach * Math.cos(angle), y + reach * Math.sin(angle), size, FRUITS[kind].skin);
    }
    const text = chain > 1 ? `${points / chain} × ${chain}` : `+${points}`;
    const [textX, textY] = [Math.max(50, Math.min(width - 50, x)), y - 20 - (calm.matches ? 0 : 40 * age)];
    pen.save();
    pen.globalAlpha = Math.min(3 * (1 - age), 1);
    pen.font = `900 ${22 + 4 * Math.min(chain, 4)}px ui-rounded, Roboto, system-ui, sans-serif`;
    Object.assign(pen, { textAlign: "center", lineJoin: "round", lineWidth: 6 });
    Object.assign(pen, { strokeStyle: COLOURS.inside, fillStyle: COLOURS.text });
    pen.strokeText(text, textX, textY);
    pen.fillText(text, textX, textY);
    pen.restore();
  }
}

/** @param {HTMLCanvasElement} canvas @param {View} view */
export function drawNext(canvas, { next }) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const half = canvas.width / 2;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  drawFruit(pen, { kind: next, x: half, y: half, radius: half * (0.6 + 0.09 * next) });
  canvas.setAttribute("aria-label", FRUITS[next].name);
}
