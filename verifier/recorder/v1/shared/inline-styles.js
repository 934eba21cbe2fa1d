// `element.style`. It gives back what the game wrote, where each browser would give a spelling of its own.
// The browser's own style follows it. The sandbox has none to keep up, which saves most of what a game of elements costs.

import { noteChange } from "./animations.js";
import { page } from "./page.js";
import { accessor, define, document, win, wrap } from "./patch.js";
import { follow, watch } from "./watch.js";

const LENGTH = /^(left|top|right|bottom|(min-|max-)?(width|height)|(margin|padding)(-\w+)?|font-size)$/;
const DECLARATION = /([\w-]+)\s*:((?:[^;("']|\([^)]*\)|"[^"]*"|'[^']*')*)/g;
const MAX_UNWRITTEN = 10_000;

const elements = win.Element.prototype;
const { getAttribute, setAttribute } = elements;
const isQuirky = document.compatMode === "BackCompat";

/** @type {WeakMap<object, Style>} */
const styles = new WeakMap();
/** Those that differ from their element's attribute. @type {Set<Style>} */
const unwritten = new Set();
/** @type {Map<string, string>} */
const dashedNames = new Map();

/** @param {string} name Such as `zIndex`. */
function dashed(name) {
  if (!dashedNames.has(name)) dashedNames.set(name, name.replace(/^webkit(?=[A-Z])/, "Webkit").replace(/[A-Z]/g, "-$&").toLowerCase());
  return /** @type {string} */ (dashedNames.get(name));
}

/** What every browser makes of a value, or undefined where they refuse it. @param {string} name @param {string} value */
function accepted(name, value) {
  if (/NaN|undefined/.test(value)) return undefined;
  if (value && Number.isFinite(+value) && LENGTH.test(name)) return isQuirky || +value === 0 ? `${+value}px` : undefined;
  const digits = name.endsWith("color") && /^#(?:(\w)(\w)(\w)|(\w\w)(\w\w)(\w\w))$/.exec(value)?.slice(1).filter(Boolean);
  if (digits) return `rgb(${digits.map((hex) => parseInt(hex.padEnd(2, hex), 16)).join(", ")})`;
  return value.startsWith("rgb") ? value.replace(/,\s*/g, ", ") : value;
}

class Style {
  /** @type {Map<string, string>} */
  #values = new Map();
  /** @type {any} */
  #element;
  /** @type {any} */
  #native;

  /** @param {any} element @param {any} native */
  constructor(element, native) {
    [this.#element, this.#native] = [element, native];
    this.#read(getAttribute.call(element, "style") ?? "");
    this.view = new Proxy(this, VIEW);
  }

  get length() {
    return this.#values.size;
  }

  get cssText() {
    return [...this.#values].map(([name, value]) => `${name}: ${value};`).join(" ");
  }

  set cssText(text) {
    this.#values.clear();
    this.#read(`${text ?? ""}`);
    if (this.#native) this.#native.cssText = text;
    this.#changed("cssText", `${text}`);
  }

  getPropertyValue = (/** @type {string} */ name) => this.#values.get(name)?.replace(/\s*!important$/, "") ?? "";
  getPropertyPriority = (/** @type {string} */ name) => (this.#values.get(name)?.endsWith("!important") ? "important" : "");
  removeProperty = (/** @type {string} */ name) => this.setProperty(name, "");
  item = (/** @type {number} */ index) => [...this.#values.keys()][index] ?? "";

  /** @param {string} name @param {unknown} value */
  setProperty = (name, value, priority = "") => {
    const text = value === null ? "" : `${value}`;
    this.#put(name, text && priority ? `${text} !important` : text);
    this.#native?.setProperty(name, text, priority);
    this.#changed(name, text);
  };

  write() {
    setAttribute.call(this.#element, "style", this.cssText);
  }

  /** @param {string} text */
  #read(text) {
    for (const [, name, value] of text.matchAll(DECLARATION)) this.#put(name, value);
  }

  /** @param {string} name @param {string} text */
  #put(name, text) {
    const value = accepted(name, text.trim());
    if (value) this.#values.set(name, value);
    else if (value === "") this.#values.delete(name);
  }

  /** @param {string} name @param {string} text */
  #changed(name, text) {
    // The address of a canvas's picture differs between the sides.
    if (watch.trace && !text.includes("url(")) follow("style", [name, text]);
    noteChange(this.#element);
    unwritten.add(this);
    if (unwritten.size > MAX_UNWRITTEN) writeAll();
  }
}

/** @param {string | symbol} name @returns {name is string} */
const isProperty = (name) => typeof name === "string" && !/^(Moz|ms|O)[A-Z]|^\d/.test(name);

/** @type {ProxyHandler<Style>} */
const VIEW = {
  has: (style, name) => name in style || isProperty(name),
  get: (style, name) => (name in style || !isProperty(name) ? Reflect.get(style, name) : style.getPropertyValue(dashed(name))),
  set(style, name, value) {
    if (name === "cssText") style.cssText = value;
    else if (isProperty(name) && !name.startsWith("--")) style.setProperty(dashed(name), value);
    return true;
  },
  ownKeys: () => [],
};

/** Before the game copies elements or reads their HTML. */
function writeAll() {
  for (const style of unwritten) style.write();
  unwritten.clear();
}

export function ownInlineStyles() {
  for (const { prototype } of [win.HTMLElement, win.SVGElement]) {
    const { get } = accessor(prototype, "style");
    define(prototype, {
      get style() {
        if (!styles.has(this)) styles.set(this, new Style(this, page.inBrowser ? get.call(this) : undefined));
        return /** @type {any} */ (styles.get(this)?.view);
      },
      set style(text) {
        this.style.cssText = text;
      },
    });
  }
  for (const name of ["innerHTML", "outerHTML"]) {
    const { get, set } = accessor(elements, name);
    Object.defineProperty(elements, name, {
      set,
      get() {
        writeAll();
        return get.call(this);
      },
    });
  }
  wrap(win.Node.prototype, {
    cloneNode(old, deep) {
      writeAll();
      return old.call(this, deep);
    },
  });
  wrap(elements, {
    getAttribute(old, name) {
      return name === "style" && unwritten.has(/** @type {Style} */ (styles.get(this))) ? this.style.cssText : old.call(this, name);
    },
    setAttribute(old, name, value) {
      if (name === "style" && this.style) this.style.cssText = value;
      else old.call(this, name, value);
    },
    removeAttribute(old, name) {
      if (name === "style" && this.style) this.style.cssText = "";
      else old.call(this, name);
    },
  });
}
