// What a canvas holds, as far as both sides can work it out: PNG files, image data and plain rectangles, none of them turned.
// Drawing only notes a layer. The layers are painted when the game reads pixels, which most games never do.

import { stateOf, TOP } from "./canvas-state.js";
import { fileAt, toBinary } from "./files.js";
import { clamp, each, win, wrap } from "./patch.js";
import { MAX_PIXELS, readPng } from "./png.js";

/** @typedef {import("./patch.js").Method} Method */
/** @typedef {import("./png.js").Bitmap} Bitmap */
/** @typedef {() => Bitmap | undefined} Source */
/** @typedef {{under?: Layer, count: number, paint?: (onto: Bitmap) => boolean, painted?: Bitmap | null}} Layer */

/** So many layers are noted after each read. A canvas's first few are noted always, so that a later level can be read. */
const LAYERS = { afterRead: 30_000, always: 4, pixelsAsOne: 256 };
const MAX_NESTING = 16;
/** @type {Record<string, string>} */
const NAMED = { black: "#000", white: "#fff", red: "#f00", lime: "#0f0", blue: "#00f", yellow: "#ff0", green: "#008000", transparent: "#0000" };

/** Image data that the game asked for and could not read. @type {WeakSet<object>} */
export const unread = new WeakSet();
let [layersLeft, nesting] = [LAYERS.afterRead, 0];
/** The last bytes of each file that a canvas gave. The sandbox's has no pixels, so the browser's must not count. @type {Set<string>} */
const exported = new Set();
/** @type {WeakMap<object, {address: string, source: Source}>} */
const images = new WeakMap();

/** @param {Uint8Array} bytes */
const tailOf = (bytes) => toBinary(bytes.subarray(-24));

/** @param {Layer | undefined | null} top @param {number} width @param {number} height @returns {Bitmap | undefined} */
function painted(top, width, height) {
  if (top === null || width * height > MAX_PIXELS || nesting > MAX_NESTING) return undefined;
  if (top?.painted !== undefined) return top.painted ?? undefined;
  const layers = [];
  let bottom = top;
  for (; bottom && bottom.painted === undefined; bottom = bottom.under) layers.push(bottom);
  const bitmap = { width, height, data: bottom?.painted?.data.slice() ?? new Uint8ClampedArray(width * height * 4) };
  nesting++;
  const isKnown = bottom?.painted !== null && layers.reverse().every((layer) => layer.paint?.(bitmap));
  nesting--;
  if (top) Object.assign(top, { painted: isKnown ? bitmap : null, under: undefined, paint: undefined });
  return isKnown ? bitmap : undefined;
}

/** What an image or a canvas holds now. @param {any} picture @returns {Source | undefined} */
function sourceOf(picture) {
  if (picture?.getContext) {
    const { [TOP]: top, width, height } = picture;
    return top === null ? undefined : () => painted(top, width, height);
  }
  if (picture?.localName !== "img" || !picture.naturalWidth) return undefined;
  const address = picture.getAttribute("src");
  if (images.get(picture)?.address !== address) {
    const file = fileAt(address);
    /** @type {Bitmap | undefined} */
    let bitmap;
    images.set(picture, { address, source: () => (bitmap ??= file && !exported.has(tailOf(file.bytes)) ? readPng(file.bytes) : undefined) });
  }
  return images.get(picture)?.source;
}

/** @param {unknown} style @returns {Bitmap | undefined} One pixel of that colour. */
function dotOf(style) {
  const text = typeof style === "string" ? (NAMED[style] ?? style) : "";
  const digits = /^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(text) && text.slice(1).match(text.length > 5 ? /../g : /./g);
  const decimals = /^rgba?\([\d.,\s]+\)$/.test(text) && text.match(/[\d.]+/g);
  const parts = digits ? digits.map((hex) => parseInt(hex.padEnd(2, hex), 16)) : decimals && decimals.map((part, at) => +part * (at > 2 ? 255 : 1));
  return parts ? { width: 1, height: 1, data: Uint8ClampedArray.from([...parts, 255].slice(0, 4)) } : undefined;
}

/**
 * Copies an area to a place, each as x, y, width and height. A pixel takes the nearest one's colour.
 * @param {Bitmap} from @param {number[]} area @param {Bitmap} onto @param {number[]} place
 * @param {number} [alpha] With it the pixels are laid over those that are there, and without it they replace them.
 */
function copy(from, [left, top, wide, high], onto, [x, y, width, height], alpha) {
  const span = (/** @type {number} */ start, /** @type {number} */ length, /** @type {number} */ most) =>
    [Math.min(start, start + length), Math.max(start, start + length)].map((edge) => clamp(Math.round(edge), 0, most));
  const [[firstX, endX], [firstY, endY]] = [span(x, width, onto.width), span(y, height, onto.height)];
  const [source, target] = [from.data, onto.data];
  for (let row = firstY; row < endY; row++) {
    const fromRow = Math.floor(top + ((row + 0.5 - y) * high) / height);
    for (let column = firstX; column < endX && fromRow >= 0 && fromRow < from.height; column++) {
      const fromColumn = Math.floor(left + ((column + 0.5 - x) * wide) / width);
      if (!(fromColumn >= 0 && fromColumn < from.width)) continue;
      const at = 4 * (fromRow * from.width + fromColumn);
      const to = 4 * (row * onto.width + column);
      const over = source[at + 3] * (alpha ?? 1);
      const under = alpha === undefined ? 0 : target[to + 3] * (1 - over / 255);
      for (let colour = 0; colour < 3; colour++) target[to + colour] = (source[at + colour] * over + target[to + colour] * under) / (over + under);
      target[to + 3] = over + under;
    }
  }
  return true;
}

/** Whether another layer may be noted. If not, what the canvas holds is no longer known. @param {any} canvas */
function hasRoom(canvas, cost = 1) {
  const top = canvas[TOP];
  if (top === null) return false;
  if ((cost === 1 && (top?.count ?? 0) < LAYERS.always) || (layersLeft -= cost) > 0) return true;
  canvas[TOP] = null;
  return false;
}

/** @param {any} canvas @param {Layer["paint"]} paint */
const addLayer = (canvas, paint) => void (canvas[TOP] = { under: canvas[TOP], count: (canvas[TOP]?.count ?? 0) + 1, paint });

/** @param {any} context @param {Source | undefined} source @param {number[]} area @param {number[]} box @param {boolean} [replaces] */
function draw(context, source, area, [x, y, width, height], replaces) {
  const { a, b, c, d, e, f, globalAlpha, globalCompositeOperation, shadowBlur } = stateOf(context);
  const { canvas } = context;
  const isPlain = replaces || (globalCompositeOperation === "source-over" && !shadowBlur);
  if (!source || b || c || !isPlain) return void (canvas[TOP] = null);
  const place = [a * x + e, d * y + f, a * width, d * height];
  addLayer(canvas, (onto) => {
    const from = source();
    return from ? copy(from, area, onto, place, replaces ? undefined : globalAlpha) : false;
  });
}

const DOT = [0, 0, 1, 1];

/** What each of these methods does to the layers. @type {Record<string, Method>} */
export const LAYERING = {
  clearRect(x, y, width, height) {
    const { canvas } = this;
    const { a, b, c, d, e, f } = stateOf(this);
    const coversAll = !b && !c && a * x + e <= 0 && d * y + f <= 0 && a * (+x + +width) + e >= canvas.width && d * (+y + +height) + f >= canvas.height;
    if (coversAll) canvas[TOP] = undefined;
    else if (hasRoom(canvas)) draw(this, () => dotOf("#0000"), DOT, [x, y, width, height], true);
  },
  fillRect(x, y, width, height) {
    if (!hasRoom(this.canvas)) return;
    const { fillStyle } = this;
    draw(this, () => dotOf(fillStyle), DOT, [x, y, width, height]);
  },
  drawImage(picture) {
    if (!hasRoom(this.canvas)) return;
    const numbers = Array.from(arguments).slice(1).map(Number);
    const whole = [0, 0, picture?.naturalWidth ?? picture?.width, picture?.naturalHeight ?? picture?.height];
    const [area, box] = numbers.length > 4 ? [numbers.slice(0, 4), numbers.slice(4)] : [whole, [...numbers, whole[2], whole[3]]];
    draw(this, sourceOf(picture), area, box);
  },
  putImageData(image, x, y, left = 0, top = 0, wide = image.width, high = image.height) {
    const { width, height, data } = image;
    if (unread.has(image)) this.canvas[TOP] = null;
    if (!hasRoom(this.canvas, 1 + (width * height) / LAYERS.pixelsAsOne)) return;
    const from = { width, height, data: data.slice() };
    addLayer(this.canvas, (onto) => copy(from, [+left, +top, wide, high], onto, [(x | 0) + +left, (y | 0) + +top, +wide, +high]));
  },
  ...each("fill stroke strokeRect fillText strokeText clip", () => /** @type {Method} */ function () {
    this.canvas[TOP] = null;
  }),
};

/** Fills image data from the canvas, and says whether that is known. @param {any} canvas @param {number} x @param {number} y @param {Bitmap} image */
export function readLayers(canvas, x, y, image) {
  layersLeft = LAYERS.afterRead;
  const [bitmap, { width, height }] = [canvas[TOP] === undefined || painted(canvas[TOP], canvas.width, canvas.height), image];
  return bitmap === true || (bitmap !== undefined && copy(bitmap, [x, y, width, height], image, [0, 0, width, height]));
}

export function ownLayers() {
  for (const kind of [win.HTMLCanvasElement, win.OffscreenCanvas]) {
    wrap(kind?.prototype, {
      getContext(old, type, options) {
        const context = old.call(this, type, options);
        if (context && type !== "2d") this[TOP] = null;
        return context;
      },
      toDataURL(old, ...given) {
        const address = old.apply(this, given);
        exported.add(tailOf(fileAt(address)?.bytes ?? new Uint8Array()));
        return address;
      },
    });
  }
}
