// Helpers for replacing parts of the window, which is a browser's or the sandbox's.

/** @typedef {(this: any, ...given: any[]) => any} Method */
/** @typedef {Record<string, Method | object | string | number | boolean | null | undefined> & ThisType<any>} Members */

/** @type {any} */
export const win = globalThis;
export const { document } = win;
const { Event } = win;
const { addEventListener, dispatchEvent } = win.EventTarget.prototype;

/** Gives an object these methods, values and accessors, in place of its own. @param {any} target @param {Members} members */
export function define(target, members) {
  if (target) Object.defineProperties(target, Object.getOwnPropertyDescriptors(members));
  return target;
}

/**
 * Replaces those of the methods that an object has. Each replacement gets the old one as its first argument.
 * @param {any} target @param {Record<string, Method>} methods
 */
export function wrap(target, methods) {
  for (const [name, method] of Object.entries(methods)) {
    const old = target?.[name];
    if (!old) continue;
    /** @type {Method} */
    target[name] = function (...given) {
      return method.call(this, old, ...given);
    };
  }
}

/** An accessor as it is now, for use once it has been replaced. @param {any} target @param {string} name @returns {any} */
export const accessor = (target, name) => Object.getOwnPropertyDescriptor(target, name);

/** The same member under each name. @template T @param {string} names @param {(name: string) => T} member */
export const each = (names, member) => Object.fromEntries(words(names).map((name) => [name, member(name)]));

/** @param {string} text */
export const words = (text) => text.trim().split(/\s+/);

export const nothing = () => {};

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {any} target @param {string} type @param {Method} listener */
export const listenFirst = (target, type, listener) =>
  addEventListener.call(target, type, listener, { capture: true, passive: false });

/** @param {any} event */
const stopIfTrusted = (event) => event.isTrusted && event.stopImmediatePropagation();

/** Keeps the browser's own events of these types from the game. @param {any} target @param {string} types */
export function silence(target, types) {
  for (const type of words(types)) listenFirst(target, type, stopIfTrusted);
}

/** Dispatches an event, and says whether its default stands. @param {any} target @param {any} event @returns {boolean} */
export const dispatch = (target, event) => dispatchEvent.call(target, event);

/** @param {any} target @param {string} type @param {Members} [fields] @param {object} [options] */
export const fire = (target, type, fields = {}, options = {}) => dispatch(target, define(new Event(type, options), fields));

/** Gives a class of ours the attributes such as `onload`. @param {any} kind @param {string} types */
export function withHandlers(kind, types) {
  for (const type of words(types)) {
    const handlers = new WeakMap();
    define(kind.prototype, {
      get [`on${type}`]() {
        return handlers.get(this) ?? null;
      },
      set [`on${type}`](/** @type {unknown} */ handler) {
        if (!handlers.has(this)) addEventListener.call(this, type, (/** @type {any} */ event) => handlers.get(this)?.call(this, event));
        handlers.set(this, handler);
      },
    });
  }
  return kind;
}
