// The geometry of SVG. As with boxes, it comes from a model of the attributes, or from the browser where layout is trusted.

import { lengths, rectOf } from "./layout.js";
import { DOMMatrix, DOMPoint } from "./matrices.js";
import { define, win, words } from "./patch.js";
import { pixels } from "./styles.js";
import { watch } from "./watch.js";

const LENGTHS = "x y width height cx cy r rx ry x1 y1 x2 y2";
/** Those that have such lengths. On any other, a game may use the names for its own values. */
const SHAPES = /^(svg|rect|circle|ellipse|line|image|use|foreignObject)$/;
const BOX = words("x y width height");
const { DOMRect } = win;

/** @param {string | null | undefined} text */
const numbersIn = (text) => text?.match(/-?\d*\.?\d+(e-?\d+)?/g)?.map(Number) ?? [];

/** @param {any} element @param {string} name */
const lengthOf = (element, name) => pixels(element.getAttribute(name), 0) ?? 0;

/** The matrix of a `transform` attribute. @param {any} element */
function transformOf(element) {
  const matrix = new DOMMatrix();
  for (const [, name, given] of element.getAttribute("transform")?.matchAll(/(\w+)\s*\(([^)]*)\)/g) ?? []) {
    const numbers = numbersIn(given);
    const [angle, x = 0, y = 0] = numbers;
    if (name === "rotate") matrix.translateSelf(x, y).rotateSelf(angle).translateSelf(-x, -y);
    else if (name === "matrix") matrix.multiplySelf(new DOMMatrix(numbers));
    else Reflect.get(matrix, `${name}Self`)?.apply(matrix, numbers);
  }
  return matrix;
}

/** From an element's own units to the screen's. @param {any} element @returns {DOMMatrix} */
function screenMatrixOf(element) {
  if (element.parentNode instanceof win.SVGElement) return screenMatrixOf(element.parentNode).multiplySelf(transformOf(element));
  const { x, y, width, height } = rectOf(element);
  const [left = 0, top = 0, wide = width, high = height] = numbersIn(element.getAttribute("viewBox"));
  const fit = Math.min(width / wide, height / high);
  const [scaleX, scaleY] = element.getAttribute("preserveAspectRatio") === "none" ? [width / wide, height / high] : [fit, fit];
  return new DOMMatrix([scaleX, 0, 0, scaleY, x + width / 2 - (left + wide / 2) * scaleX, y + height / 2 - (top + high / 2) * scaleY]);
}

/** The model knows rectangles, circles and ellipses. @param {any} element */
function modelBox(element) {
  if (!/^(circle|ellipse)$/.test(element.localName)) return BOX.map((name) => lengthOf(element, name));
  const [rx, ry] = ["rx", "ry"].map((name) => lengthOf(element, name) || lengthOf(element, "r"));
  return [lengthOf(element, "cx") - rx, lengthOf(element, "cy") - ry, 2 * rx, 2 * ry];
}

const alone = (/** @type {unknown} */ answer) => [Number(answer)];

/** Each question for a browser: the model's answer, the numbers in the browser's, and what the game gets for them. */
const QUESTIONS = {
  getBBox: [modelBox, (/** @type {any} */ box) => BOX.map((name) => box[name]), (/** @type {number[]} */ box) => new DOMRect(...box)],
  getPointAtLength: [() => [0, 0], (/** @type {any} */ { x, y }) => [x, y], (/** @type {number[]} */ [x, y]) => new DOMPoint(x, y)],
  getTotalLength: [() => [0], alone, Number],
  getComputedTextLength: [() => [0], alone, Number],
  isPointInFill: [() => [0], alone, (/** @type {number[]} */ [inside]) => inside > 0],
  isPointInStroke: [() => [0], alone, (/** @type {number[]} */ [inside]) => inside > 0],
};

/** Takes a member from every kind of SVG element that has it. A browser has many kinds, and the sandbox few. @param {string} name */
function takeAway(name) {
  const owners = kinds.filter((kind) => Object.hasOwn(kind, name));
  const found = owners.map((owner) => [owner, Object.getOwnPropertyDescriptor(owner, name)?.value]);
  for (const owner of owners) delete owner[name];
  return (/** @type {any} */ element) => found.find(([owner]) => element instanceof owner.constructor)?.[1];
}

/** @type {any[]} */
const kinds = Object.getOwnPropertyNames(win).filter((name) => /^SVG\w*Element$/.test(name)).map((name) => win[name].prototype);

export function ownSvg() {
  const elements = win.SVGElement.prototype;
  for (const [name, [fixed, numbersOf, answerOf]] of Object.entries(/** @type {Record<string, Function[]>} */ (QUESTIONS))) {
    const nativeOf = takeAway(name);
    define(elements, {
      [name](...given) {
        watch.asked.layout++;
        return answerOf(lengths(this, name, () => fixed(this), () => numbersOf(nativeOf(this).apply(this, given))));
      },
    });
  }
  for (const name of words(LENGTHS)) {
    takeAway(name);
    define(elements, {
      get [name]() {
        const element = this;
        const length = {
          get value() {
            return lengthOf(element, name);
          },
          set value(number) {
            element.setAttribute(name, number);
          },
        };
        return SHAPES.test(this.localName) ? { baseVal: length, animVal: length } : undefined;
      },
      set [name](/** @type {any} */ value) {
        if (!SHAPES.test(this.localName)) define(this, { [name]: value });
      },
    });
  }
  words("getScreenCTM createSVGPoint createSVGMatrix").forEach(takeAway);
  define(elements, {
    getScreenCTM() {
      return screenMatrixOf(this);
    },
    createSVGPoint: () => new DOMPoint(),
    createSVGMatrix: () => new DOMMatrix(),
  });
}
