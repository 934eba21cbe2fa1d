// What a game keeps in `localStorage` during practice. Its frame has none, so the site keeps it for each game.

import { Stored } from "../../ui/storage.js";
import { toast } from "../../ui/toast.js";

/** The rest of the browser's storage is for the player's key and rounds. */
const MOST_CHARACTERS = 256 * 1024;

export class OwnStorage {
  #stored;
  #hasWarned = false;

  /** All versions of a game share it, as they would on the game's own site. @param {string} name */
  constructor(name) {
    this.#stored = new Stored(`game-storage-${name.split("/")[0]}`, 1, {});
  }

  /** @returns {Record<string, string>} */
  get() {
    return this.#stored.get();
  }

  /** @param {Record<string, string>} storage */
  set(storage) {
    if (JSON.stringify(storage).length <= MOST_CHARACTERS) return this.#stored.set(storage);
    if (!this.#hasWarned) toast("This game saves more than the site can keep, so its progress is no longer saved.");
    this.#hasWarned = true;
  }
}
