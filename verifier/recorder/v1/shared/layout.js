// Boxes and computed styles. They come from a fixed model of the page's CSS, or from the browser where it is trusted.

import { answerAbout } from "./answers.js";
import { soon } from "./clock.js";
import { LAYOUT, numbersOf, textOf } from "./log.js";
import { DOMMatrix } from "./matrices.js";
import { page } from "./page.js";
import { accessor, define, document, nothing, win, words } from "./patch.js";
import { inherited, parentOf, pixels, styleOf } from "./styles.js";
import { attempt, watch } from "./watch.js";

/** @typedef {{x: number, y: number, width: number, height: number, scale: number}} Box Its size is before its scale. */

/** Lengths are whole numbers of these parts of a pixel. */
const GRAIN = 64;
const TEXT = { characterPx: 8, linePx: 18 };
const NO_BOX = { x: 0, y: 0, width: 0, height: 0, scale: 1 };
const INHERITED = /^(--|color|font|visibility|line-height|text-|cursor|direction)/;
/** @type {Record<string, string>} */
const INITIAL = { display: "block", position: "static", visibility: "visible", opacity: "1", transform: "none", "font-size": "16px" };

const { DOMRect, getComputedStyle } = win;
const [elements, htmlElements] = [win.Element.prototype, win.HTMLElement.prototype];
const { getBoundingClientRect } = elements;

/** Elements whose place the game has asked for. The pointer is mapped into their boxes. @type {WeakSet<object>} */
export const placed = new WeakSet();

/** @param {any} element */
export const nativeRect = (element) => getBoundingClientRect.call(element);

/** @param {(name: string) => string | undefined} style */
const shrinksToFit = (style) =>
  style("display") === "inline-block" || (/absolute|fixed/.test(style("position") ?? "") && !style("inset") && !(style("left") && style("right")));

/** @param {any} element @param {(name: string) => string | undefined} style @param {Box} outer @returns {number[]} */
function sizeOf(element, style, outer) {
  /** @param {string} name @param {"width" | "height"} side */
  const length = (name, side) => pixels(style(name), outer[side]);
  const isSvg = element.localName === "svg";
  const given = (/** @type {"width" | "height"} */ side) => length(side, side) ?? (isSvg ? pixels(element.getAttribute(side), outer[side]) : undefined);
  let [width, height] = [given("width"), given("height")];
  const [mostWide, mostHigh] = [length("max-width", "width") ?? Infinity, length("max-height", "height") ?? Infinity];
  const isPicture = element.localName === "canvas" || element.localName === "img";
  const ratio = isPicture ? element.width / element.height : pixels(style("aspect-ratio"), 0);
  if (isPicture && width === undefined && height === undefined) {
    const fit = Math.min(1, mostWide / element.width, mostHigh / element.height) || 0;
    return [element.width * fit, element.height * fit];
  }
  if (ratio && width !== undefined) height ??= Math.min(width, mostWide) / ratio;
  if (ratio && height !== undefined) width ??= Math.min(height, mostHigh) * ratio;
  const canvas = width === undefined && height === undefined && shrinksToFit(style) && element.querySelector(":scope > canvas");
  if (canvas) return sizeOf(canvas, styleOf(canvas), outer);
  const text = element.firstElementChild || element === document.body ? "" : element.textContent.trim();
  const fills = !text || (/^(div|p|h\d|li)$/.test(element.localName) && !/absolute|fixed/.test(style("position") ?? ""));
  width ??= fills ? outer.width : Math.min(text.length * TEXT.characterPx, outer.width);
  return [Math.min(width, mostWide), Math.min(height ?? (text ? TEXT.linePx : outer.height), mostHigh)];
}

/** The model knows sizes, offsets, margins, and `translate` and `scale`. It knows no flow. @param {any} element @returns {Box} */
function boxOf(element) {
  const screen = { ...NO_BOX, width: page.screen[0], height: page.screen[1] };
  if (!element.isConnected) return NO_BOX;
  if (element === document.documentElement) return screen;
  const [style, around] = [styleOf(element), boxOf(parentOf(element))];
  if (around === NO_BOX || style("display") === "none") return NO_BOX;
  const position = style("position") ?? "static";
  const outer = position === "fixed" ? screen : around;
  const [width, height] = sizeOf(element, style, outer);
  const transform = style("transform") ?? "";
  const moved = /translate(?:3d)?\(([^,()]+)(?:,([^,()]+))?/.exec(transform)?.slice(1) ?? [];
  const scale = parseFloat(/scale\(([\d.]+)/.exec(transform)?.[1] ?? "1");
  /** @param {string} near @param {string} far @param {number} size @param {number} room @param {string | undefined} shift */
  function offset(near, far, size, room, shift) {
    const [start, end] = position === "static" ? [] : [pixels(style(near), room), pixels(style(far), room)];
    const place = start ?? (end === undefined ? 0 : position === "relative" ? -end : room - size - end);
    const grown = /^(0|left|top)/.test(style("transform-origin") ?? "") ? 0 : (size * (1 - scale)) / 2;
    return (place + (pixels(style(`margin-${near}`), outer.width) ?? 0) + (pixels(shift?.trim(), size) ?? 0) + grown) * outer.scale;
  }
  const x = outer.x + offset("left", "right", width, outer.width, moved[0]);
  const y = outer.y + offset("top", "bottom", height, outer.height, moved[1]);
  return { x, y, width, height, scale: scale * outer.scale };
}

/** @param {any} element @param {string} question @param {() => number[]} fixed @param {() => number[]} measure */
export function lengths(element, question, fixed, measure) {
  const inGrains = (/** @type {() => number[]} */ give) => () => give().map((length) => Math.round(length * GRAIN) || 0);
  return answerAbout(LAYOUT, element, question, inGrains(fixed), inGrains(measure)).map((grains) => grains / GRAIN);
}

/** @param {any} element */
export function modelRect(element) {
  const { x, y, width, height, scale } = boxOf(element);
  return [x, y, width * scale, height * scale];
}

/** The element's place on the screen, as the game may know it. @param {any} element */
export function rectOf(element) {
  watch.asked.layout++;
  placed.add(element);
  const measure = () => words("x y width height").map((name) => nativeRect(element)[name]);
  return new DOMRect(...lengths(element, "rect", () => modelRect(element), measure));
}

/** @param {any} prototype @param {string} names @param {(element: any, name: string) => number} fixed */
function ownLengths(prototype, names, fixed) {
  for (const name of words(names)) {
    const { get, set = nothing } = accessor(prototype, name);
    Object.defineProperty(prototype, name, {
      set,
      get() {
        watch.asked.layout++;
        return lengths(this, name, () => [Math.round(fixed(this, name))], () => [get.call(this)])[0] ?? 0;
      },
    });
  }
}

/** A browser gives every transform as a matrix. @param {string} transform @param {Box} box */
function matrixOf(transform, { width, height }) {
  const inPixels = transform.replace(/(translate\w*)\(([^()]*)\)/g, (_, name, list) => {
    const sides = name === "translateY" ? [height] : [width, height, 0];
    return `${name}(${`${list}`.split(",").map((length, axis) => pixels(length.trim(), sides[axis]) ?? 0)})`;
  });
  return `${new DOMMatrix(inPixels)}`;
}

/** @param {any} element @param {string} name */
function fixedStyle(element, name) {
  if (name === "width" || name === "height") return `${Math.round(boxOf(element)[name] * GRAIN) / GRAIN}px`;
  const value = INHERITED.test(name) ? inherited(element, name) : styleOf(element)(name);
  if (name === "transform" && value && value !== "none") return matrixOf(value, boxOf(element));
  return value ?? INITIAL[name] ?? (/^(margin|padding|border.*width|left|top|right|bottom)/.test(name) ? "0px" : "");
}

/** @param {any} element @param {string} [pseudo] */
function computedStyle(element, pseudo) {
  /** @param {string} name */
  function getPropertyValue(name) {
    watch.asked.layout++;
    const measure = () => numbersOf(getComputedStyle(element, pseudo).getPropertyValue(name));
    return textOf(answerAbout(LAYOUT, element, `${pseudo} ${name}`, () => numbersOf(fixedStyle(element, name)), measure));
  }
  return new Proxy({ getPropertyValue }, {
    get: (own, name) =>
      Reflect.get(own, name) ?? (typeof name === "string" ? getPropertyValue(name.replace(/[A-Z]/g, "-$&").toLowerCase()) : undefined),
  });
}

/** @type {Set<ResizeObserver>} */
const resizeObservers = new Set();

class ResizeObserver {
  /** @type {Map<any, string>} */
  #sizes = new Map();
  #callback;

  /** @param {(entries: object[], observer: object) => void} callback */
  constructor(callback) {
    this.#callback = callback;
  }

  observe = (/** @type {any} */ target) => void (this.#sizes.set(target, ""), resizeObservers.add(this));
  unobserve = (/** @type {any} */ target) => void this.#sizes.delete(target);
  disconnect = () => void (this.#sizes.clear(), resizeObservers.delete(this));

  /** @param {boolean} all Whether to measure again those that have been reported. */
  look(all) {
    const entries = [...this.#sizes].flatMap(([target, last]) => {
      if (last && !all) return [];
      const [width, height] = [target.clientWidth, target.clientHeight];
      if (last === `${width} ${height}`) return [];
      this.#sizes.set(target, `${width} ${height}`);
      const size = [{ inlineSize: width, blockSize: height }];
      return { target, contentRect: new DOMRect(0, 0, width, height), contentBoxSize: size, borderBoxSize: size, devicePixelContentBoxSize: size };
    });
    if (entries.length > 0) attempt(() => this.#callback(entries, this));
  }
}

class IntersectionObserver {
  unobserve = nothing;
  disconnect = nothing;

  /** @param {(entries: object[], observer: object) => void} callback */
  constructor(callback) {
    this.observe = (/** @type {any} */ target) => soon(() => callback([{ target, isIntersecting: true, intersectionRatio: 1 }], this));
  }
}

/** @returns {import("./clock.js").Steps} */
export function* noticeSizes() {
  for (const observer of [...resizeObservers]) yield observer.look(watch.tick % 15 === 0);
}

export function ownLayout() {
  const side = (/** @type {any} */ element, /** @type {string} */ name) => boxOf(element)[name.endsWith("Width") ? "width" : "height"];
  ownLengths(elements, "clientWidth clientHeight scrollWidth scrollHeight", side);
  ownLengths(elements, "clientLeft clientTop scrollLeft scrollTop", () => 0);
  ownLengths(htmlElements, "offsetWidth offsetHeight", side);
  ownLengths(htmlElements, "offsetLeft offsetTop", (element, name) => {
    const axis = name === "offsetLeft" ? "x" : "y";
    placed.add(element);
    return boxOf(element)[axis] - (element.offsetParent ? boxOf(element.offsetParent)[axis] : 0);
  });
  define(elements, {
    getBoundingClientRect() {
      return rectOf(this);
    },
    getClientRects() {
      return [rectOf(this)];
    },
  });
  const innerText = accessor(htmlElements, "innerText");
  define(htmlElements, {
    get offsetParent() {
      if (this === document.body || !document.body.contains(this)) return null;
      let outer = this.parentElement;
      while (outer !== document.body && (styleOf(outer)("position") ?? "static") === "static") outer = outer.parentElement;
      return outer;
    },
    get innerText() {
      return this.textContent;
    },
    set innerText(text) {
      innerText.set.call(this, text);
    },
  });
  define(win, { getComputedStyle: computedStyle, ResizeObserver, IntersectionObserver });
}
