// What the browser keeps. Each value is stored as `{version, value}` under its own key.

import { toast } from "./toast.js";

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
    const stored = this.#load();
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
      localStorage.setItem(this.#key, JSON.stringify({ version: this.#version, value }));
    } catch {
      this.#keepInMemory(value, "This browser's storage is off or full.");
    }
  }

  #load() {
    try {
      return JSON.parse(localStorage.getItem(this.#key));
    } catch {
      return null;
    }
  }

  #keepInMemory(value, why) {
    this.#unsaved = value;
    toast(`${why} What you do now is kept only until you leave the page.`);
  }
}
