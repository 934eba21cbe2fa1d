// What browsers have and jsdom lacks, beside canvases and sound.

import { define, document, each, nothing, win, words } from "../shared/patch.js";

/** @param {any} value @param {Map<object, unknown>} copies @returns {any} */
function clone(value, copies) {
  if (typeof value === "function") throw new TypeError("A function cannot be cloned");
  if (Object(value) !== value || value instanceof RegExp || value instanceof win.Blob || value instanceof win.ImageBitmap) return value;
  if (copies.has(value)) return copies.get(value);
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return /** @type {any} */ (value).slice(0);
  if (value instanceof Date) return new Date(+value);
  const copy = Array.isArray(value) ? Array(value.length) : value instanceof Map ? new Map() : value instanceof Set ? new Set() : {};
  copies.set(value, copy);
  if (copy instanceof Map) for (const [key, entry] of value) copy.set(clone(key, copies), clone(entry, copies));
  else if (copy instanceof Set) for (const entry of value) copy.add(clone(entry, copies));
  else for (const key of Object.keys(value)) Reflect.set(copy, key, clone(value[key], copies));
  return copy;
}

let name = "";
define(win, {
  structuredClone: (value) => clone(value, new Map()),
  console: each("assert clear count debug dir error group groupCollapsed groupEnd info log table time timeEnd timeLog trace warn", () => nothing),
  get name() {
    return name;
  },
  set name(text) {
    name = `${text}`;
  },
  CSS: win.CSS ?? { supports: () => true, escape: String },
});
for (const kind of words("Touch TouchList DragEvent AnimationEvent GamepadEvent")) win[kind] ??= class extends win.Event {};

// Bundling renames classes, and both jsdom and games look at their names.
for (const value of Object.getOwnPropertyNames(win).filter((name) => /^[A-Z]/.test(name))) {
  if (typeof win[value] === "function") Object.defineProperty(win[value], "name", { value });
}

// An element's id is a global name. jsdom gives those of HTML elements, and not those in an SVG.
const byId = (/** @type {unknown} */ id) => (typeof id === "string" && document.getElementById(id)) || undefined;
const named = new Proxy(Object.getPrototypeOf(win.Window.prototype), {
  has: (target, id) => id in target || Boolean(byId(id)),
  get: (target, id, receiver) => (id in target ? Reflect.get(target, id, receiver) : byId(id)),
});
Object.setPrototypeOf(win.Window.prototype, named);

define(win.Element.prototype, each("scroll scrollTo scrollBy scrollIntoView scrollIntoViewIfNeeded", () => nothing));
define(win.HTMLMediaElement.prototype, each("play pause", () => nothing));
define(win.HTMLElement.prototype, {
  set innerText(/** @type {any} */ text) {
    const lines = `${text === null ? "" : text}`.split(/\r\n?|\n/);
    this.replaceChildren(...lines.flatMap((line, at) => [...(at > 0 ? [document.createElement("br")] : []), ...(line ? [line] : [])]));
  },
});

const dialogs = win.HTMLDialogElement.prototype;
if (!dialogs.show) {
  define(dialogs, {
    ...each("show showModal", () => /** @this {any} */ function () {
      this.open = true;
    }),
    close(returnValue = "") {
      Object.assign(this, { open: false, returnValue });
    },
  });
}
