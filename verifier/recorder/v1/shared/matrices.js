// `DOMMatrix` and `DOMPoint` on the runner's Math. A browser's own round differently from one to the next.

import { define, each, win } from "./patch.js";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** Where the six numbers of a 2D matrix are among the sixteen. */
const FLAT = { a: 0, b: 1, c: 4, d: 5, e: 12, f: 13 };
const RADIANS = Math.PI / 180;
/** @type {Record<string, number>} */
const DEGREES = { rad: 1 / RADIANS, turn: 360, grad: 0.9 };

/** @param {number} at */
const nameAt = (at) => `m${(at >> 2) + 1}${(at & 3) + 1}`;

/** @param {number[]} left @param {number[]} right Matrices by column, or on the right a point. */
function product(left, right) {
  const result = [];
  for (let at = 0; at < right.length; at++) {
    const row = at & 3;
    const column = at - row;
    result.push(left[row] * right[column] + left[row + 4] * right[column + 1] + left[row + 8] * right[column + 2] + left[row + 12] * right[column + 3]);
  }
  return result;
}

/** By Gauss and Jordan. One that has no inverse gives NaN. @param {number[]} numbers */
function inverted(numbers) {
  const rows = [0, 4, 8, 12].map((at) => [...numbers.slice(at, at + 4), ...IDENTITY.slice(at, at + 4)]);
  for (let place = 0; place < 4; place++) {
    let best = place;
    for (let row = place + 1; row < 4; row++) if (Math.abs(rows[row][place]) > Math.abs(rows[best][place])) best = row;
    [rows[place], rows[best]] = [rows[best], rows[place]];
    const [pivots, pivot] = [rows[place], rows[place][place]];
    if (!pivot) return IDENTITY.map(() => NaN);
    for (let at = 0; at < 8; at++) pivots[at] /= pivot;
    for (const row of rows) {
      const times = row === pivots ? 0 : row[place];
      for (let at = 0; times && at < 8; at++) row[at] -= times * pivots[at];
    }
  }
  return rows.flatMap((row) => row.slice(4));
}

/** @param {any} given A matrix, its numbers, or some of its fields. @returns {number[]} */
function numbersOf(given) {
  if (given instanceof DOMMatrix) return given.numbers;
  if (given?.length === 16) return Array.from(given, Number);
  const numbers = IDENTITY.map((number, at) => given?.[nameAt(at)] ?? number);
  Object.entries(FLAT).forEach(([name, at], index) => (numbers[at] = +(given?.[name] ?? given?.[index] ?? numbers[at])));
  return numbers;
}

/** The CSS functions. @type {Record<string, (matrix: DOMMatrix, ...given: number[]) => unknown>} */
const FUNCTIONS = {
  ...each("matrix matrix3d", () => (/** @type {DOMMatrix} */ matrix, /** @type {number[]} */ ...numbers) => matrix.multiplySelf(numbers)),
  ...each("translate translate3d translateX", () => (/** @type {DOMMatrix} */ matrix, /** @type {number[]} */ ...by) => matrix.translateSelf(...by)),
  ...each("scale scale3d", () => (/** @type {DOMMatrix} */ matrix, /** @type {number[]} */ ...by) => matrix.scaleSelf(...by)),
  translateY: (matrix, y) => matrix.translateSelf(0, y),
  translateZ: (matrix, z) => matrix.translateSelf(0, 0, z),
  scaleX: (matrix, x) => matrix.scaleSelf(x, 1),
  scaleY: (matrix, y) => matrix.scaleSelf(1, y),
  scaleZ: (matrix, z) => matrix.scaleSelf(1, 1, z),
  rotate: (matrix, angle) => matrix.rotateSelf(angle),
  rotateX: (matrix, angle) => matrix.rotateSelf(angle, 0, 0),
  rotateY: (matrix, angle) => matrix.rotateSelf(0, angle, 0),
  rotateZ: (matrix, angle) => matrix.rotateSelf(angle),
  rotate3d: (matrix, ...given) => matrix.rotateAxisAngleSelf(...given),
  skewX: (matrix, angle) => matrix.skewXSelf(angle),
  skewY: (matrix, angle) => matrix.skewYSelf(angle),
  perspective: (matrix, depth) => matrix.multiplySelf({ m34: -1 / depth }),
};

export class DOMPoint {
  static fromPoint = ({ x = 0, y = 0, z = 0, w = 1 } = {}) => new DOMPoint(x, y, z, w);

  constructor(x = 0, y = 0, z = 0, w = 1) {
    this.x = +x;
    this.y = +y;
    this.z = +z;
    this.w = +w;
  }

  /** @param {unknown} matrix */
  matrixTransform(matrix) {
    return new DOMPoint(...product(numbersOf(matrix), [this.x, this.y, this.z, this.w]));
  }
}

export class DOMMatrix {
  static fromMatrix = (/** @type {unknown} */ given) => new DOMMatrix(given);
  static fromFloat32Array = this.fromMatrix;
  static fromFloat64Array = this.fromMatrix;

  /** By column. They are replaced, and never changed. */
  numbers = IDENTITY;

  /** @param {unknown} [given] */
  constructor(given) {
    if (typeof given === "string") this.setMatrixValue(given);
    else if (given) this.numbers = numbersOf(given);
  }

  get is2D() {
    return this.numbers.every((number, at) => Object.values(FLAT).includes(at) || number === IDENTITY[at]);
  }

  get isIdentity() {
    return this.numbers.every((number, at) => number === IDENTITY[at]);
  }

  /** @param {string} css */
  setMatrixValue(css) {
    this.numbers = IDENTITY;
    for (const [, name, list] of css.matchAll(/(\w+)\(([^)]*)\)/g)) {
      FUNCTIONS[name]?.(this, ...list.split(",").map((text) => parseFloat(text) * (DEGREES[/[a-z]*\s*$/.exec(text)?.[0].trim() ?? ""] ?? 1)));
    }
    return this;
  }

  /** @param {number[]} numbers */
  #times(numbers) {
    this.numbers = product(this.numbers, numbers);
    return this;
  }

  /** @param {unknown} other */
  multiplySelf(other) {
    return this.#times(numbersOf(other));
  }

  /** @param {unknown} other */
  preMultiplySelf(other) {
    this.numbers = product(numbersOf(other), this.numbers);
    return this;
  }

  translateSelf(x = 0, y = 0, z = 0) {
    return this.#times([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, +x, +y, +z, 1]);
  }

  scaleSelf(x = 1, y = x, z = 1, fromX = 0, fromY = 0, fromZ = 0) {
    return this.#times([+x, 0, 0, 0, 0, +y, 0, 0, 0, 0, +z, 0, fromX * (1 - x), fromY * (1 - y), fromZ * (1 - z), 1]);
  }

  scale3dSelf(by = 1, fromX = 0, fromY = 0, fromZ = 0) {
    return this.scaleSelf(by, by, by, fromX, fromY, fromZ);
  }

  /** One angle alone turns about the z axis. @param {number} [y] @param {number} [z] */
  rotateSelf(x = 0, y, z) {
    if (y === undefined && z === undefined) return this.rotateAxisAngleSelf(0, 0, 1, x);
    return this.rotateAxisAngleSelf(0, 0, 1, z).rotateAxisAngleSelf(0, 1, 0, y).rotateAxisAngleSelf(1, 0, 0, x);
  }

  rotateFromVectorSelf(x = 0, y = 0) {
    return this.rotateSelf(Math.atan2(y, x) / RADIANS);
  }

  rotateAxisAngleSelf(x = 0, y = 0, z = 0, degrees = 0) {
    const length = Math.sqrt(x * x + y * y + z * z);
    if (!length || !degrees) return this;
    [x, y, z] = [x / length, y / length, z / length];
    const exact = degrees % 90 === 0 ? Math.round : Number;
    const [sin, cos] = [exact(Math.sin(degrees * RADIANS)), exact(Math.cos(degrees * RADIANS))];
    const rest = 1 - cos;
    return this.#times([
      ...[1 - (y * y + z * z) * rest, x * y * rest + z * sin, x * z * rest - y * sin, 0],
      ...[x * y * rest - z * sin, 1 - (x * x + z * z) * rest, y * z * rest + x * sin, 0],
      ...[x * z * rest + y * sin, y * z * rest - x * sin, 1 - (x * x + y * y) * rest, 0, 0, 0, 0, 1],
    ]);
  }

  skewXSelf(degrees = 0) {
    return this.multiplySelf({ c: Math.tan(degrees * RADIANS) });
  }

  skewYSelf(degrees = 0) {
    return this.multiplySelf({ b: Math.tan(degrees * RADIANS) });
  }

  invertSelf() {
    this.numbers = inverted(this.numbers);
    return this;
  }

  inverse() {
    return new DOMMatrix(this).invertSelf();
  }

  flipX() {
    return new DOMMatrix(this).scaleSelf(-1, 1);
  }

  flipY() {
    return new DOMMatrix(this).scaleSelf(1, -1);
  }

  transformPoint(point = {}) {
    return DOMPoint.fromPoint(point).matrixTransform(this);
  }

  toFloat32Array() {
    return new Float32Array(this.numbers);
  }

  toFloat64Array() {
    return new Float64Array(this.numbers);
  }

  toString() {
    return this.is2D ? `matrix(${Object.values(FLAT).map((at) => this.numbers[at]).join(", ")})` : `matrix3d(${this.numbers.join(", ")})`;
  }
}

export function ownMatrices() {
  for (const [name, at] of [...Object.entries(FLAT), ...IDENTITY.map((_, place) => /** @type {const} */ ([nameAt(place), place]))]) {
    define(DOMMatrix.prototype, {
      get [name]() {
        return this.numbers[at];
      },
      set [name](/** @type {number} */ number) {
        (this.numbers = [...this.numbers])[at] = +number;
      },
    });
  }
  const copying = "multiply translate scale scale3d rotate rotateFromVector rotateAxisAngle skewX skewY";
  define(DOMMatrix.prototype, each(copying, (name) => /** @type {import("./patch.js").Method} */ function (...given) {
    return /** @type {any} */ (new DOMMatrix(this))[`${name}Self`](...given);
  }));
  define(win, { ...each("DOMMatrix DOMMatrixReadOnly WebKitCSSMatrix", () => DOMMatrix), ...each("DOMPoint DOMPointReadOnly", () => DOMPoint) });
}
