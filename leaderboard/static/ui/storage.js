// What the browser keeps. Each value is stored as `{version, value}` under its own key.

import { toast } from "./toast.js";

/** What follows each key. Only the keeper has one. */
let ending = "";
/** The latest reason that the player was given for a value that is not kept. */
let told = "";

/** From now on, sees only what was stored for that place. */
export const keepUnder = (place) => void (ending = ` at ${place}.`);

export function storedKeys() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.endsWith(ending));
    return keys.map((key) => key.slice(0, key.length - ending.length));
  } catch {
    return [];
  }
}

/** Gives `{version, value}`, or null. */
export function readEntry(key) {
  try {
    return JSON.parse(localStorage.getItem(key + ending));
  } catch {
    return null;
  }
}

/** Writes for whichever `Stored` has that key, which hears of it as it would from another tab. */
export function writeEntry(key, { version, value }) {
  new Stored(key, version, null).set(value);
  dispatchEvent(new StorageEvent("storage", { key: key + ending }));
}

export class Stored {
  #key;
  #version;
  #initial;
  /** Stands in for the browser's storage while that is off, full, or holds a newer version. */
  #unsaved;

  constructor(key, version, initial) {
    this.#key = key;
    this.#version = version;
    this.#initial = initial;
  }

  get() {
    if (this.#unsaved !== undefined) return structuredClone(this.#unsaved);
    const stored = readEntry(this.#key);
    if (stored?.version > this.#version) {
      this.#keepInMemory(
        this.#initial,
        "A newer version of this game saved your data, which is left as it is.",
      );
    }
    return stored?.version === this.#version ? stored.value : structuredClone(this.#initial);
  }

  set(value) {
    this.get();
    if (this.#unsaved !== undefined) {
      this.#unsaved = value;
      return;
    }
    try {
      localStorage.setItem(this.#key + ending, JSON.stringify({ version: this.#version, value }));
    } catch {
      this.#keepInMemory(value, origin === "null" ? "This game can save nothing here." : "This browser's storage is off or full.");
    }
  }

  remove() {
    this.#unsaved = undefined;
    if (readEntry(this.#key)) localStorage.removeItem(this.#key + ending);
  }

  /** Calls back when another tab may have changed the value. Gives a function that stops it. */
  onChange(listener) {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("storage", ({ key }) => (key === null || key === this.#key + ending) && listener(), { signal });
    // A page that Back brings out of the browser's cache has heard nothing meanwhile.
    addEventListener("pageshow", ({ persisted }) => persisted && listener(), { signal });
    return () => listening.abort();
  }

  #keepInMemory(value, why) {
    this.#unsaved = value;
    if (why !== told) toast(`${why} What you do now is kept only until you leave the page.`);
    told = why;
  }
}
