// Canvases that draw nothing.

import { toBinary } from "../shared/files.js";
import { define, each, nothing, win } from "../shared/patch.js";
import { contextOfWebGl } from "./webgl.js";

const PATH = "arc arcTo bezierCurveTo closePath ellipse lineTo moveTo quadraticCurveTo rect roundRect";
const DRAWING = "beginPath clip clearRect drawFocusIfNeeded drawImage fill fillRect fillText putImageData stroke strokeRect strokeText";
const TRANSFORMS = "getTransform reset resetTransform restore rotate save scale setTransform transform translate";
const SETTINGS = {
  ...{ direction: "ltr", letterSpacing: "0px", wordSpacing: "0px", fontKerning: "auto", textRendering: "auto", filter: "none" },
  ...{ imageSmoothingEnabled: true, imageSmoothingQuality: "low", lineCap: "butt", lineJoin: "miter", miterLimit: 10 },
  ...{ shadowColor: "rgba(0, 0, 0, 0)", shadowOffsetX: 0, shadowOffsetY: 0 },
};

const { EventTarget, btoa } = win;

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
  /** @param {object} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }
}

const [CanvasGradient, CanvasPattern, Path2D, ImageBitmap] = [class {}, class {}, class {}, class {}];
define(CanvasGradient.prototype, { addColorStop: nothing });
define(CanvasPattern.prototype, { setTransform: nothing });
define(Path2D.prototype, each(`${PATH} addPath`, () => nothing));
define(ImageBitmap.prototype, { close: nothing });

define(CanvasRenderingContext2D.prototype, {
  ...SETTINGS,
  ...each(`${PATH} ${DRAWING} ${TRANSFORMS} setLineDash getImageData measureText isPointInPath isPointInStroke isContextLost`, () => nothing),
  ...each("createLinearGradient createRadialGradient createConicGradient", () => () => new CanvasGradient()),
  createPattern: () => new CanvasPattern(),
  createImageData: (width, height) => (typeof width === "object" ? new ImageData(width.width, width.height) : new ImageData(width, height)),
  getContextAttributes: () => ({ alpha: true }),
  getLineDash: () => [],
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
  /** @type {number} */
  #width;
  /** @type {number} */
  #height;

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    super();
    [this.#width, this.#height] = [width >>> 0, height >>> 0];
  }

  get width() {
    return this.#width;
  }

  set width(length) {
    this.#width = length >>> 0;
  }

  get height() {
    return this.#height;
  }

  set height(length) {
    this.#height = length >>> 0;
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
define(win, { CanvasRenderingContext2D, CanvasGradient, CanvasPattern, Path2D, ImageData, ImageBitmap, OffscreenCanvas });
