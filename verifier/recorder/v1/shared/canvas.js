// The 2D canvas. The browser draws and the sandbox does not, so the browser's pixels are read only where they are trusted.

import { answerAbout, isTrusted } from "./answers.js";
import { ownState, resetOnResize } from "./canvas-state.js";
import { later, soon } from "./clock.js";
import { Blob, fileAt } from "./files.js";
import { PIXELS } from "./log.js";
import { page } from "./page.js";
import { define, each, win, words, wrap } from "./patch.js";
import { LAYERING, ownLayers, readLayers, unread } from "./pixels.js";
import { measure } from "./text.js";
import { count, follow, watch } from "./watch.js";

/** @typedef {import("./patch.js").Method} Method */

/** The places given to these go into the check value. */
const CHECKED = "fillRect drawImage arc translate fillText";
/** These throw in a browser for what the sandbox does not look at, such as an empty image. Here they never throw. */
const FORGIVEN = "drawImage arc arcTo ellipse roundRect";
const FOLLOWED = `clearRect strokeRect strokeText moveTo lineTo rect bezierCurveTo quadraticCurveTo fill stroke clip
  rotate scale transform setTransform putImageData`;

/** Runs of equal pixels, each as a length and a colour. @param {Uint8Array | Uint8ClampedArray} bytes */
function pack(bytes) {
  /** @type {number[]} */
  const runs = [];
  for (const colour of new Uint32Array(bytes.slice(0, bytes.length & ~3).buffer)) {
    if (runs.at(-1) === colour) runs[runs.length - 2]++;
    else runs.push(1, colour);
  }
  return runs;
}

/**
 * Puts the browser's pixels in the place of the fixed ones in `bytes`, if they are trusted.
 * @param {object} context @param {string} area @param {Uint8Array | Uint8ClampedArray} bytes @param {() => Uint8Array | Uint8ClampedArray} read
 */
export function readPixels(context, area, bytes, read) {
  watch.asked.pixels++;
  if (!isTrusted(PIXELS)) return;
  const runs = answerAbout(PIXELS, context, area, () => pack(bytes), () => pack(read()));
  const colours = new Uint32Array(bytes.length >> 2);
  for (let run = 0, at = 0; run < runs.length; run += 2) colours.fill(runs[run + 1], at, (at += Math.max(runs[run], 0)));
  bytes.set(new Uint8Array(colours.buffer));
}

/** @param {any} prototype */
function watchDrawing(prototype) {
  for (const name of new Set(words(`${CHECKED} ${FORGIVEN} ${Object.keys(LAYERING).join(" ")} ${watch.trace ? FOLLOWED : ""}`))) {
    const [draw, isChecked, layer] = [prototype[name], words(CHECKED).includes(name), LAYERING[name]];
    /** @type {Method} */
    prototype[name] = function () {
      if (isChecked) for (let at = 0; at < arguments.length; at++) count(arguments[at]);
      if (watch.trace) follow(name, arguments);
      try {
        layer?.apply(this, /** @type {any} */ (arguments));
        if (!layer || !page.undrawn) draw.apply(this, arguments);
      } catch {
        // Nothing is drawn.
      }
    };
  }
}

/** @param {any} prototype */
function ownPixels(prototype) {
  const { getImageData, createImageData } = prototype;
  wrap(prototype, {
    getImageData(old, x, y, width, height) {
      const area = [x | 0, y | 0, width | 0 || 1, height | 0 || 1];
      const image = createImageData.call(this, area[2], area[3]);
      const isKnown = readLayers(this.canvas, area[0] + Math.min(area[2], 0), area[1] + Math.min(area[3], 0), image);
      readPixels(this, `${area}`, image.data, () => old.apply(this, area).data);
      if (!isKnown && !isTrusted(PIXELS)) unread.add(image);
      return image;
    },
    // A filter that read nothing would wipe the picture out. So what it left transparent stays as it was.
    putImageData(old, image, x, y, ...dirty) {
      if (!unread.has(image) || !page.inBrowser) return old.call(this, image, x | 0, y | 0, ...dirty);
      const merged = getImageData.call(this, x | 0, y | 0, image.width, image.height);
      const [from, to] = [new Uint32Array(image.data.buffer), new Uint32Array(merged.data.buffer)];
      for (let at = 0; at < from.length; at++) if (from[at] >>> 24) to[at] = from[at];
      old.call(this, merged, x | 0, y | 0, ...dirty);
    },
    ...each("isPointInPath isPointInStroke", (name) => /** @type {Method} */ function (old, ...given) {
      watch.asked.pixels++;
      return answerAbout(PIXELS, this, name, () => [0], () => [Number(old.apply(this, given))])[0] === 1;
    }),
    ...each("createLinearGradient createRadialGradient createConicGradient", () => /** @type {Method} */ function (old, ...given) {
      const finite = given.map((number) => (Number.isFinite(+number) ? +number : 0));
      return old.apply(this, finite.map((number, at) => (given.length === 6 && at % 3 === 2 ? Math.max(number, 0) : number)));
    }),
  });
}

export function ownCanvas() {
  for (const { prototype } of [win.CanvasRenderingContext2D, win.OffscreenCanvasRenderingContext2D].filter(Boolean)) {
    define(prototype, {
      measureText(text) {
        return measure(this, `${text}`);
      },
    });
    ownState(prototype);
    ownPixels(prototype);
    watchDrawing(prototype);
  }
  resetOnResize();
  ownLayers();
  wrap(win.CanvasGradient.prototype, {
    addColorStop(old, ...given) {
      try {
        old.apply(this, given);
      } catch {
        // The gradient goes without.
      }
    },
  });
  /** @param {any} canvas @param {string} [type] */
  const blobOf = (canvas, type) => {
    const file = fileAt(canvas.toDataURL(type));
    return file ? new Blob([file.bytes], file) : null;
  };
  define(win.HTMLCanvasElement.prototype, {
    toBlob(done, type) {
      const blob = blobOf(this, type);
      soon(() => done(blob));
    },
  });
  define(win.OffscreenCanvas?.prototype, {
    convertToBlob({ type } = {}) {
      const canvas = Object.assign(win.document.createElement("canvas"), { width: this.width, height: this.height });
      canvas.getContext("2d").drawImage(this, 0, 0);
      return later(blobOf(canvas, type));
    },
  });
}
