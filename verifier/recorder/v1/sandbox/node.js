// What jsdom asks of Node, for a context that has only the language. The build puts this in the place of each such
// module, and of the globals that jsdom names. It asks for more than it uses here: no request or timer is its own.

const realm = /** @type {any} */ (globalThis);
const nothing = () => {};

/** What the sandbox's process does for this context. `pages.js` in the sandbox makes it. */
export const host = realm.ranked$host;
delete realm.ranked$host;

export const { TextEncoder, TextDecoder, atob } = host;
export const btoa = (/** @type {string} */ text) =>
  /** @type {any} */ (Uint8Array.from(text, (character) => character.charCodeAt(0))).toBase64();

export class EventEmitter {
  /** @type {Record<string, ((...given: unknown[]) => void)[]>} */
  #listeners = {};

  /** @param {string} name @param {(...given: unknown[]) => void} listener */
  on(name, listener) {
    (this.#listeners[name] ??= []).push(listener);
    return this;
  }

  once = this.on;
  listenerCount = (/** @type {string} */ name) => this.#listeners[name]?.length ?? 0;
  emit = (/** @type {string} */ name, /** @type {unknown[]} */ ...given) => this.#listeners[name]?.forEach((listener) => listener(...given));
}

/** The parser's, which takes each piece at once. */
export class Writable extends EventEmitter {
  destroy = nothing;

  /** @this {any} @param {string} text */
  write(text) {
    this._write(text, "utf8", nothing);
  }

  /** @param {string} text */
  end(text) {
    this.write(text);
  }
}

export class AbortController {
  signal = { aborted: false, addEventListener: nothing, removeEventListener: nothing, throwIfAborted: nothing };
  abort = () => (this.signal.aborted = true);
}

/** jsdom copies texts through a buffer, to free those that they were cut from. */
export const Buffer = {
  from: (/** @type {string} */ text) => text,
  allocUnsafeSlow: () => ({
    text: "",
    /** @param {string} text */
    write(text) {
      this.text = text;
    },
    toString() {
      return this.text;
    },
  }),
};

// The window is this context's own global object.
export const constants = {};
export const createContext = () => realm;
export const runInContext = (/** @type {string} */ text) => host.runScript(text, "inline");

export const [setTimeout, clearTimeout, setImmediate, inspect, getGlobalDispatcher, getBOMEncoding] = Array(6).fill(nothing);
export const [Dispatcher, CookieJar] = [class {}, class {}];
export const interceptors = { decompress: nothing };
export const process = { env: {}, platform: "linux" };
export const performance = { now: () => 0, timeOrigin: 0 };
export const global = realm;
export const queueMicrotask = (/** @type {() => void} */ run) => void Promise.resolve().then(run);
export const isArrayBuffer = (/** @type {unknown} */ value) => value instanceof ArrayBuffer;
export const labelToName = () => "UTF-8";
export const legacyHookDecode = (/** @type {Uint8Array} */ bytes) => new TextDecoder().decode(bytes);
export const toASCII = (/** @type {string} */ domain) => domain.toLowerCase();
