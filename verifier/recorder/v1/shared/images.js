// Images and fonts. An image's size is read from its file, and it is complete in the tick after it was asked for.

// @ts-ignore: it is installed only where a build runs.
import { imageMeta } from "image-meta";
import { later, soon } from "./clock.js";
import { bytesOf, decode, fileAt, nativeAddress, resolve } from "./files.js";
import { page } from "./page.js";
import { accessor, define, document, each, fire, listenFirst, nothing, silence, win, wrap } from "./patch.js";
import { forgetGlyphs } from "./text.js";

/** @typedef {{width: number, height: number}} Size */
/** @typedef {{address: string, size?: Size, complete: boolean, arrived: () => void}} Picture */

const images = win.HTMLImageElement.prototype;
const nativeSource = accessor(images, "src");
const { getAttribute } = win.Element.prototype;
const NO_SIZE = { width: 0, height: 0 };

/** @type {WeakMap<object, Picture>} */
const pictures = new WeakMap();

/** @param {Uint8Array} bytes @returns {Size | undefined} */
function sizeOf(bytes) {
  try {
    const { width, height, orientation = 1 } = imageMeta(bytes);
    return orientation > 4 ? { width: height, height: width } : { width, height };
  } catch {
    return decode(bytes.subarray(0, 1000)).includes("<svg") ? { width: 300, height: 150 } : undefined;
  }
}

/** @param {any} image @param {string} address */
function load(image, address) {
  if (!pictures.has(image)) {
    for (const type of ["load", "error"]) listenFirst(image, type, (event) => event.isTrusted && pictures.get(image)?.arrived());
    silence(image, "load error");
  }
  pictures.get(image)?.arrived();
  const file = fileAt(address);
  /** @type {Picture} */
  const picture = { address, size: file && sizeOf(file.bytes), complete: false, arrived: nothing };
  pictures.set(image, picture);
  const shown = page.inBrowser && file ? new Promise((done) => (picture.arrived = () => done(null))) : undefined;
  nativeSource.set.call(image, shown && file && !address.startsWith("data:") ? nativeAddress(file) : address);
  soon(() => {
    picture.complete = true;
    if (pictures.get(image) === picture) fire(image, picture.size ? "load" : "error");
  }, shown);
  return picture;
}

/** An image that came from HTML is loaded when it is first looked at. @param {any} image */
function pictureOf(image) {
  const address = pictures.has(image) ? null : getAttribute.call(image, "src");
  return address === null ? pictures.get(image) : Object.assign(load(image, address), { complete: true });
}

export function adoptImages() {
  for (const image of document.querySelectorAll("img[src]")) pictureOf(image);
}

/** @param {any} image @returns {Size} */
function naturalSize(image) {
  const picture = pictureOf(image);
  return (picture?.complete && picture.size) || NO_SIZE;
}

/** @param {"width" | "height"} side @param {"width" | "height"} other */
const dimension = (side, other) => ({
  /** @this {any} */
  get [side]() {
    const [size, given] = [naturalSize(this), parseInt(this.getAttribute(side))];
    const scale = parseInt(this.getAttribute(other)) / size[other];
    return given >= 0 ? given : Math.round(size[side] * (Number.isFinite(scale) ? scale : 1));
  },
  set [side](/** @type {number} */ value) {
    /** @type {any} */ (this).setAttribute(side, value >>> 0);
  },
});

export function ownImages() {
  define(images, dimension("width", "height"));
  define(images, dimension("height", "width"));
  define(images, {
    get src() {
      const address = this.getAttribute("src");
      return address === null ? "" : resolve(address);
    },
    set src(address) {
      load(this, `${address}`);
    },
    get currentSrc() {
      return this.src;
    },
    get complete() {
      return pictureOf(this)?.complete ?? true;
    },
    get naturalWidth() {
      return naturalSize(this).width;
    },
    get naturalHeight() {
      return naturalSize(this).height;
    },
    decode() {
      return later(pictureOf(this)?.size ? undefined : Promise.reject(new Error("The image cannot be decoded")));
    },
  });
  wrap(images, {
    getAttribute(old, name) {
      return (name === "src" && pictures.get(this)?.address) || old.call(this, name);
    },
    cloneNode(old) {
      const [copy, picture] = [old.call(this), pictures.get(this)];
      if (picture) load(copy, picture.address).complete = picture.complete;
      return copy;
    },
  });
  ownBitmaps();
  ownFonts();
}

function ownBitmaps() {
  const { createImageBitmap, ImageBitmap, Blob } = win;
  define(win, {
    createImageBitmap(source, ...given) {
      const whole = source instanceof Blob ? sizeOf(bytesOf(source)) : source.localName === "img" ? naturalSize(source) : source;
      if (!whole?.width) return later(Promise.reject(new Error("The image cannot be decoded")));
      const [cropped, options] = given.length >= 4 ? [{ width: given[2], height: given[3] }, given[4]] : [whole, given[0]];
      const size = { width: options?.resizeWidth ?? cropped.width, height: options?.resizeHeight ?? cropped.height };
      const bitmap = page.inBrowser ? createImageBitmap(source, ...given) : Promise.resolve(new ImageBitmap());
      const blank = () => createImageBitmap(new win.ImageData(1, 1));
      return later(bitmap.catch(blank).then((/** @type {object} */ made) => define(made, size)));
    },
  });
}

function ownFonts() {
  const { FontFace: NativeFace, EventTarget } = win;
  const nativeFonts = document.fonts;
  /** @type {Set<FontFace>} */
  const faces = new Set();

  class FontFace {
    status = "unloaded";

    /** @param {string} family @param {any} source @param {object} [descriptors] */
    constructor(family, source, descriptors) {
      const bytes = typeof source === "string" ? fileAt(/url\(\s*["']?([^"')]+)/.exec(source)?.[1])?.bytes : source;
      this.family = family;
      this.native = bytes && NativeFace && new NativeFace(family, bytes, descriptors);
    }

    get loaded() {
      return this.load();
    }

    async load() {
      await later(this.native?.load().catch(nothing));
      forgetGlyphs();
      return Object.assign(this, { status: "loaded" });
    }
  }

  const fonts = define(new EventTarget(), {
    status: "loaded",
    get ready() {
      return later(fonts);
    },
    add: (face) => (faces.add(face), face.native && nativeFonts.add(face.native), forgetGlyphs(), fonts),
    delete: (face) => (face.native && nativeFonts.delete(face.native), faces.delete(face)),
    check: () => true,
    load: (font) => later(nativeFonts?.load(font).catch(nothing)).then(() => (forgetGlyphs(), [{ status: "loaded" }])),
    ...each("has forEach values", (name) => /** @type {any} */ (faces)[name].bind(faces)),
    [Symbol.iterator]: () => faces.values(),
  });
  define(win, { FontFace });
  define(document, { fonts });
}
