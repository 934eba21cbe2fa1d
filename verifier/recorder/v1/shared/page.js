// The page that this window plays, and what the browser or the sandbox does for it.

/**
 * @typedef {object} Settings From game.json and the page's files. `page.py` writes them.
 * @property {string} html
 * @property {Record<string, string>} root_attributes Those of `<html>`.
 * @property {Record<string, string>} files Each file's media type.
 * @property {boolean} measures Whether a script seems to ask where an element is.
 * @property {[number, number]} screen
 * @property {string[]} trust
 * @property {string[]} stats
 * @property {"high" | "low"} best
 * @property {number} end_tick
 * @property {number} max_moves
 */

/**
 * @typedef {object} Host
 * @property {string} base The address of the page's folder.
 * @property {(name: string) => Uint8Array} read One of `files`.
 * @property {(text: string, name: string) => void} runScript
 * @property {(text: string) => Promise<unknown> | void} runModule Settles once the module has begun to run.
 * @property {(text: string) => void} useImportMap
 * @property {(tick: number, text: string) => void} [onError]
 * @property {(storage: Record<string, string>) => void} [onStorage]
 */

export const page = /** @type {Settings & Host & {inBrowser: boolean, unseen: boolean, undrawn: boolean, touch: boolean}} */ ({
  inBrowser: false,
  /** Whether another tick will be drawn over this one before anybody sees it. */
  unseen: false,
  /** Whether nobody will look at the page again, and nothing reads its pixels. */
  undrawn: false,
  /** Whether the player has a touch screen. */
  touch: false,
});
