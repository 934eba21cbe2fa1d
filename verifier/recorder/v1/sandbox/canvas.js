// Canvases that draw nothing, and keep only what a game can read back.

import { toBinary } from "../shared/files.js";
import { accessor, define, each, nothing, win } from "../shared/patch.js";
import { contextOfWebGl } from "./webgl.js";

const PATH = "arc arcTo bezierCurveTo closePath ellipse lineTo moveTo quadraticCurveTo rect roundRect";
const DRAWING = "beginPath clip clearRect drawFocusIfNeeded drawImage fill fillRect fillText putImageData stroke strokeRect strokeText";
const FIRST_STATE = {
  ...{ font: "10px sans-serif", textAlign: "start", textBaseline: "alphabetic", direction: "ltr", letterSpacing: "0px", wordSpacing: "0px" },
  ...{ fontKerning: "auto", textRendering: "auto", globalCompositeOperation: "source-over", filter: "none", globalAlpha: 1 },
  ...{ imageSmoothingEnabled: true, imageSmoothingQuality: "low", strokeStyle: "#000000", fillStyle: "#000000" },
  ...{ shadowColor: "rgba(0, 0, 0, 0)", shadowOffsetX: 0, shadowOffsetY: 0, shadowBlur: 0 },
  ...{ lineCap: "butt", lineJoin: "miter", lineWidth: 1, miterLimit: 10, lineDashOffset: 0 },
};
/** A browser ignores other values. @type {Record<string, (value: any) => boolean>} */
const ALLOWED = {
  globalAlpha: (value) => value >= 0 && value <= 1,
  lineWidth: (value) => value > 0,
  textAlign: (value) => /^(start|end|left|right|center)$/.test(value),
  textBaseline: (value) => /^(top|hanging|middle|alphabetic|ideographic|bottom)$/.test(value),
};
const IDENTITY = [1, 0, 0, 1, 0, 0];
const STATE = Symbol("state");
const SAVED = Symbol("saved");

const { DOMMatrix, EventTarget, btoa } = win;

class ImageData {
  colorSpace = "srgb";

  /** @param {any[]} given */
  constructor(...given) {
    const data = typeof given[0] === "object" ? given.shift() : undefined;
    this.width = Math.abs(given[0] | 0);
    this.height = Math.abs((given[1] ?? data.length / 4 / this.width) | 0);
    if (!this.width || !this.height) throw new RangeError("An image needs a width and a height");
    this.data = data ?? new Uint8ClampedArray(this.width * this.height * 4);
  }
}

class CanvasRenderingContext2D {
  /** @type {any} */
  [STATE] = { ...FIRST_STATE, matrix: IDENTITY, dash: [] };
  /** @type {object[]} */
  [SAVED] = [];

  /** @param {object} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }
}

for (const [name, first] of Object.entries(FIRST_STATE)) {
  const [isAllowed, isNumber] = [ALLOWED[name], typeof first === "number"];
  define(CanvasRenderingContext2D.prototype, {
    get [name]() {
      return this[STATE][name];
    },
    set [name](/** @type {any} */ value) {
      if (!isAllowed || isAllowed(value)) this[STATE][name] = isNumber ? +value : value;
    },
  });
}

/** @param {any} context @param {number[]} by */
function transform(context, ...by) {
  if (!Number.isFinite(by[0] + by[1] + by[2] + by[3] + by[4] + by[5])) return;
  const [a, b, c, d, e, f] = context[STATE].matrix;
  context[STATE].matrix = [
    ...[a * by[0] + c * by[1], b * by[0] + d * by[1], a * by[2] + c * by[3], b * by[2] + d * by[3]],
    ...[a * by[4] + c * by[5] + e, b * by[4] + d * by[5] + f],
  ];
}

/** @param {any} context */
const reset = (context) => Object.assign(context, new CanvasRenderingContext2D(context.canvas));

const [CanvasGradient, CanvasPattern, Path2D, ImageBitmap] = [class {}, class {}, class {}, class {}];
define(CanvasGradient.prototype, { addColorStop: nothing });
define(CanvasPattern.prototype, { setTransform: nothing });
define(Path2D.prototype, each(`${PATH} addPath`, () => nothing));
define(ImageBitmap.prototype, { close: nothing });

define(CanvasRenderingContext2D.prototype, {
  ...each(`${PATH} ${DRAWING} getImageData measureText isPointInPath isPointInStroke isContextLost`, () => nothing),
  ...each("createLinearGradient createRadialGradient createConicGradient", () => () => new CanvasGradient()),
  createPattern: () => new CanvasPattern(),
  createImageData: (width, height) => (typeof width === "object" ? new ImageData(width.width, width.height) : new ImageData(width, height)),
  getContextAttributes: () => ({ alpha: true }),
  reset() {
    reset(this);
  },
  save() {
    this[SAVED].push({ ...this[STATE] });
  },
  restore() {
    this[STATE] = this[SAVED].pop() ?? this[STATE];
  },
  setLineDash(dash) {
    this[STATE].dash = [...dash];
  },
  getLineDash() {
    return [...this[STATE].dash];
  },
  getTransform() {
    return new DOMMatrix(this[STATE].matrix);
  },
  resetTransform() {
    this[STATE].matrix = IDENTITY;
  },
  setTransform(...given) {
    const { a = 1, b = 0, c = 0, d = 1, e = 0, f = 0 } = given.length > 1 ? {} : (given[0] ?? {});
    this[STATE].matrix = given.length > 1 ? given.map(Number) : [a, b, c, d, e, f];
  },
  transform(...by) {
    transform(this, ...by);
  },
  translate(x, y) {
    transform(this, 1, 0, 0, 1, +x, +y);
  },
  scale(x, y) {
    transform(this, +x, 0, 0, +y, 0, 0);
  },
  rotate(angle) {
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    transform(this, cos, sin, -sin, cos, 0, 0);
  },
});

/** @type {WeakMap<object, {kind: string, context: any}>} */
const contexts = new WeakMap();

/** @type {import("../shared/patch.js").Method} */
function getContext(type, options) {
  const kind = type === "experimental-webgl" ? "webgl" : `${type}`;
  if (!/^(2d|webgl2?)$/.test(kind)) return null;
  if (!contexts.has(this)) contexts.set(this, { kind, context: kind === "2d" ? new CanvasRenderingContext2D(this) : contextOfWebGl(kind, this, options) });
  return contexts.get(this)?.kind === kind ? contexts.get(this)?.context : null;
}

class OffscreenCanvas extends EventTarget {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    super();
    [this.width, this.height] = [width >>> 0, height >>> 0];
  }

  transferToImageBitmap() {
    return Object.assign(new ImageBitmap(), { width: this.width, height: this.height });
  }
}

const canvases = win.HTMLCanvasElement.prototype;
define(OffscreenCanvas.prototype, { getContext });
define(canvases, {
  getContext,
  /** The header of a PNG, from which its size is read. */
  toDataURL() {
    const size = new DataView(new ArrayBuffer(8));
    [this.width, this.height].forEach((side, at) => size.setUint32(4 * at, side));
    const header = `\x89PNG\r\n\x1a\n\0\0\0\rIHDR${toBinary(new Uint8Array(size.buffer))}\x08\x06\0\0\0\0\0\0\0`;
    return this.width && this.height ? `data:image/png;base64,${btoa(header)}` : "data:,";
  },
  transferControlToOffscreen() {
    return new OffscreenCanvas(this.width, this.height);
  },
});
for (const side of ["width", "height"]) {
  const { get, set } = accessor(canvases, side);
  Object.defineProperty(canvases, side, {
    get,
    set(length) {
      set.call(this, length);
      if (contexts.get(this)?.kind === "2d") reset(contexts.get(this)?.context);
    },
  });
}
define(win, { CanvasRenderingContext2D, CanvasGradient, CanvasPattern, Path2D, ImageData, ImageBitmap, OffscreenCanvas });
