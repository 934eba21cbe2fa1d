// Draws Orbit's views. Trails and sparks are timed in ticks, so that they pause and speed up with a replay.

/** @typedef {ReturnType<typeof import("../rules.js").view>} View */
/** @typedef {{ x: number, y: number }} Point */

const COLOURS = { ship: "#7cbcff", gem: "#4fe0b0", mine: "#ff6b6b", sun: "#ffd166", line: "#2a2f5c" };
const REACH = 1.03;
const TRAIL_TICKS = 50;
const BURST_TICKS = 40;
const TURN = 2 * Math.PI;
const STARS = Array.from({ length: 90 }, (_, index) => onCircle(Math.sqrt(Math.random()), index, 0, 0));
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number} radius @param {number} angle @param {number} x @param {number} y */
function onCircle(radius, angle, x, y) {
  return { x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) };
}

export class Sky {
  #pen;
  /** @type {View | undefined} */
  #view;
  /** @type {View | undefined} */
  #ghost;
  #tick = 0;
  /** @type {(Point & { tick: number })[]} */
  #trail = [];
  /** @type {(Point & { tick: number, colour: string, text: string })[]} */
  #bursts = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    new ResizeObserver(() => {
      canvas.width = canvas.height = Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 2));
      if (this.#view) this.#paint(this.#view);
    }).observe(canvas);
  }

  /** @param {View} view @param {number} tick @param {View} [ghost] */
  draw(view, tick, ghost) {
    const before = tick >= this.#tick && tick - this.#tick < TRAIL_TICKS ? this.#view : undefined;
    const here = { x: view.ship.x, y: view.ship.y, tick };
    this.#trail = before ? [...this.#trail.filter((each) => tick - each.tick < TRAIL_TICKS), here] : [];
    this.#bursts = before ? this.#bursts.filter((each) => tick - each.tick < BURST_TICKS) : [];
    if (before && view.points > before.points) {
      this.#bursts.push({ ...here, colour: COLOURS.gem, text: `+${view.points - before.points}` });
    }
    if (before && view.shields < before.shields)
      this.#bursts.push({ ...here, colour: COLOURS.mine, text: "Hit!" });
    this.#view = view;
    this.#ghost = ghost;
    this.#tick = tick;
    this.#paint(view);
  }

  /** @param {View} view */
  #paint({ sun, ship, gems, mines }) {
    const pen = this.#pen;
    const half = pen.canvas.width / 2;
    const spin = calm.matches ? 0 : this.#tick / 30;
    pen.setTransform(half / REACH, 0, 0, half / REACH, half, half);
    pen.clearRect(-REACH, -REACH, 2 * REACH, 2 * REACH);
    this.#disc(sun, 1, "#10122b");
    this.#ring(sun, 1, COLOURS.line, 0.012);
    for (const star of STARS) this.#disc(star, 0.004, "#ffffff55");
    // The ship's height, to hold against what is coming.
    this.#ring(sun, Math.hypot(ship.x, ship.y), "#7cbcff30", 0.006);
    this.#sun(sun);
    for (const gem of gems) {
      this.#disc(gem, 1.5 * gem.size, "#4fe0b01c");
      this.#star(gem, 2, gem.size * 1.1, gem.size * 0.8, TURN / 4, COLOURS.gem);
    }
    for (const mine of mines) {
      this.#star(mine, 8, mine.size * 1.3, mine.size * 0.75, -spin, mine.armed ? COLOURS.mine : "#ff6b6b55");
    }
    if (!calm.matches) this.#drawTrail();
    if (this.#ghost) this.#drawGhost(this.#ghost);
    this.#ship(ship);
    this.#drawBursts();
  }

  /** @param {View["sun"]} sun */
  #sun(sun) {
    const glow = this.#pen.createRadialGradient(0, 0, sun.size, 0, 0, 2.6 * sun.size);
    glow.addColorStop(0, "#ff9a3c70");
    glow.addColorStop(1, "#ff9a3c00");
    this.#disc(sun, 2.6 * sun.size, glow);
    this.#disc(sun, sun.size, COLOURS.sun);
  }

  /** @param {View["ship"]} ship */
  #ship(ship) {
    const { x, y, size, heading } = ship;
    /** @param {number} radius @param {number} angle */
    const corner = (radius, angle) => onCircle(radius * size, heading + angle, x, y);
    if (ship.thrust) this.#shape([corner(0.6, 0.3), corner(3, 1.9), corner(0.9, Math.PI)], COLOURS.sun);
    this.#shape([corner(1.7, 0), corner(1.4, 2.4), corner(0.5, Math.PI), corner(1.4, -2.4)], "#f4f3ff");
    if (ship.safe) this.#ring(ship, 2.2 * size, COLOURS.ship, 0.008);
  }

  /** Its gems and mines were its own, so only its ship and its points are shown. @param {View} ghost */
  #drawGhost({ ship, points }) {
    this.#pen.globalAlpha = 0.4;
    this.#ship(ship);
    this.#pen.globalAlpha = 1;
    this.#write(`Ghost ${points}`, 160 * ship.x, 160 * ship.y + 4, "#c3c6e4", 13);
  }

  #drawTrail() {
    const pen = this.#pen;
    this.#trail.forEach((point, index) => {
      const life = 1 - (this.#tick - point.tick) / TRAIL_TICKS;
      const from = this.#trail[index - 1] ?? point;
      Object.assign(pen, { globalAlpha: 0.6 * life, lineWidth: 0.025 * life, strokeStyle: COLOURS.ship });
      pen.beginPath();
      pen.moveTo(from.x, from.y);
      pen.lineTo(point.x, point.y);
      pen.stroke();
    });
    pen.globalAlpha = 1;
  }

  #drawBursts() {
    const pen = this.#pen;
    for (const { x, y, tick, colour, text } of this.#bursts) {
      const age = calm.matches ? 0 : (this.#tick - tick) / BURST_TICKS;
      pen.save();
      pen.globalAlpha = 1 - age * age;
      for (let spark = 0; spark < 10 && age; spark++) {
        this.#disc(onCircle(0.18 * Math.sqrt(age), (spark * TURN) / 10, x, y), 0.012 * (1 - age), colour);
      }
      this.#write(text, 170 * x, 170 * y - 12 * age, colour, 18);
      pen.restore();
    }
  }

  /**
   * Browsers draw no font as small as this sky's units, so here its edge is at 200.
   * @param {string} text @param {number} x @param {number} y @param {string} colour @param {number} size
   */
  #write(text, x, y, colour, size) {
    const pen = this.#pen;
    pen.save();
    pen.scale(0.005, 0.005);
    Object.assign(pen, { font: `900 ${size}px system-ui`, textAlign: "center", fillStyle: colour });
    pen.fillText(text, x, y);
    pen.restore();
  }

  /** @param {Point} centre @param {number} points @param {number} outer @param {number} inner @param {number} angle @param {string} colour */
  #star({ x, y }, points, outer, inner, angle, colour) {
    const corners = Array.from({ length: 2 * points }, (_, index) =>
      onCircle(index % 2 ? inner : outer, angle + (index * Math.PI) / points, x, y),
    );
    this.#shape(corners, colour);
  }

  /** @param {Point[]} corners @param {string} colour */
  #shape(corners, colour) {
    this.#pen.beginPath();
    for (const { x, y } of corners) this.#pen.lineTo(x, y);
    this.#pen.fillStyle = colour;
    this.#pen.fill();
  }

  /** @param {Point} centre @param {number} radius @param {string | CanvasGradient} colour */
  #disc({ x, y }, radius, colour) {
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, TURN);
    this.#pen.fillStyle = colour;
    this.#pen.fill();
  }

  /** @param {Point} centre @param {number} radius @param {string} colour @param {number} width */
  #ring({ x, y }, radius, colour, width) {
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, TURN);
    Object.assign(this.#pen, { strokeStyle: colour, lineWidth: width });
    this.#pen.stroke();
  }
}
