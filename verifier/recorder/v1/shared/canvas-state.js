// What a game can read back from a 2D context. It gets what it set, where each browser would give a spelling of its own.

import { DOMMatrix } from "./matrices.js";
import { page } from "./page.js";
import { accessor, define, nothing, win } from "./patch.js";
import { FONT } from "./text.js";
import { follow, watch } from "./watch.js";

/** @typedef {import("./patch.js").Method} Method */

const FIRST_STATE = {
  ...{ font: "10px sans-serif", textAlign: "start", textBaseline: "alphabetic", fillStyle: "#000000", strokeStyle: "#000000" },
  ...{ globalAlpha: 1, globalCompositeOperation: "source-over", lineWidth: 1, lineDashOffset: 0, shadowBlur: 0 },
};
/** A browser ignores other values. @type {Record<string, (value: any) => boolean>} */
const ALLOWED = {
  font: (value) => FONT.test(value),
  textAlign: (value) => /^(start|end|left|right|center)$/.test(value),
  textBaseline: (value) => /^(top|hanging|middle|alphabetic|ideographic|bottom)$/.test(value),
  globalAlpha: (value) => value >= 0 && value <= 1,
  lineWidth: (value) => value > 0,
};
const FIRST = { ...FIRST_STATE, a: 1, b: 0, c: 0, d: 1, e: 0, f: 0 };
/** Each canvas has its states under this key, the one in force last. */
const STATES = Symbol("states");
/** And its top layer (pixels.js) under this: none while it is empty, and null once it holds what only a browser knows. */
export const TOP = Symbol("top layer");

/** @param {any} context @returns {any[]} */
const statesOf = (context) => (context[STATES] ??= context.canvas[STATES] = [{ ...FIRST }]);

/** @param {any} context */
export function stateOf(context) {
  const states = statesOf(context);
  return states[states.length - 1];
}

/** @param {any} canvas */
function reset(canvas) {
  canvas[STATES]?.splice(0, Infinity, { ...FIRST });
  if (canvas[STATES]) canvas[TOP] = undefined;
}

/** @type {Method} */
function transform(state, a, b, c, d, e, f) {
  if (!Number.isFinite(a + b + c + d + e + f)) return;
  const { a: wasA, b: wasB, c: wasC, d: wasD } = state;
  state.a = wasA * a + wasC * b;
  state.b = wasB * a + wasD * b;
  state.c = wasA * c + wasC * d;
  state.d = wasB * c + wasD * d;
  state.e += wasA * e + wasC * f;
  state.f += wasB * e + wasD * f;
}

/** @type {Method} */
function setTransform(state, a = 1, b = 0, c = 0, d = 1, e = 0, f = 0) {
  if (typeof a === "object") ({ a = 1, b = 0, c = 0, d = 1, e = 0, f = 0 } = a ?? {});
  state.a = state.d = 1;
  state.b = state.c = state.e = state.f = 0;
  transform(state, +a, +b, +c, +d, +e, +f);
}

/** What each of these methods does to the state. @type {Record<string, Method>} */
const CHANGES = {
  transform,
  setTransform,
  resetTransform: (state) => setTransform(state),
  translate: (state, x, y) => transform(state, 1, 0, 0, 1, +x, +y),
  scale: (state, x, y) => transform(state, +x, 0, 0, +y, 0, 0),
  rotate(state, angle) {
    const sin = Math.sin(angle);
    const cos = Math.cos(angle);
    transform(state, cos, sin, -sin, cos, 0, 0);
  },
  save(state) {
    statesOf(this).push({ ...state });
  },
  restore() {
    if (statesOf(this).length > 1) statesOf(this).pop();
  },
  reset() {
    reset(this.canvas);
  },
};

/** @param {any} prototype That of a kind of 2D context. */
export function ownState(prototype) {
  for (const [name, first] of Object.entries(FIRST_STATE)) {
    const [isAllowed, setNative] = [ALLOWED[name], page.inBrowser ? accessor(prototype, name).set : nothing];
    define(prototype, {
      get [name]() {
        return stateOf(this)[name];
      },
      set [name](/** @type {any} */ value) {
        const state = stateOf(this);
        if (value !== state[name] && (!isAllowed || isAllowed(value))) state[name] = typeof first === "number" ? +value : value;
        if (watch.trace) follow(name, [value]);
        setNative.call(this, value);
      },
    });
  }
  for (const [name, change] of Object.entries(CHANGES)) {
    const native = prototype[name];
    /** @type {Method} */
    prototype[name] = function (a, b, c, d, e, f) {
      change.call(this, stateOf(this), a, b, c, d, e, f);
      if (page.inBrowser) native?.apply(this, arguments);
    };
  }
  define(prototype, {
    getTransform() {
      return new DOMMatrix(stateOf(this));
    },
  });
}

/** A canvas forgets its state when it is given a size. */
export function resetOnResize() {
  for (const { prototype } of [win.HTMLCanvasElement, win.OffscreenCanvas].filter(Boolean)) {
    for (const side of ["width", "height"]) {
      const { get, set } = accessor(prototype, side);
      Object.defineProperty(prototype, side, {
        get,
        set(length) {
          set.call(this, length);
          reset(this);
        },
      });
    }
  }
}
