// A portal's games may share one origin, and so its storage. There the guest key and the pass stay with the keeper:
// a frame of the leaderboard's own origin, which uses them for the page and never hands them over.

import { ApiError, siteUrl } from "./api.js";
import { h } from "./dom.js";
import { toast } from "./toast.js";

/** @typedef {import("./keeper-types.js").KeeperRequest} KeeperRequest */

const LOAD_TIMEOUT_MS = 10_000;
/** It is shown only while it has a sheet open. Its styles are inline, since it stands in the game's own page. */
const FILLING = { width: "100%", height: "100%", "max-width": "none", "max-height": "none", margin: 0, padding: 0, border: 0 };

/** @type {Promise<{frame: HTMLIFrameElement, dialog: HTMLDialogElement}> | null} */
let loading = null;

const siteOrigin = () => new URL(siteUrl("/")).origin;

/** A page with no origin has no storage to share. The Vite plugin marks a zip, which may also be opened in a tab. */
export const isOnPortal = () =>
  !["null", siteOrigin()].includes(origin) && (window !== top || document.querySelector("meta[name=ranked-site]") !== null);

/** What a page has in place of a player's pass. @param {string} wallet */
export const keptPass = (wallet) => `kept:${wallet}`;

/** Rejects with an error that is fit to show. @param {KeeperRequest} request @returns {Promise<any>} */
export async function askKeeper(request) {
  const { port1, port2 } = new MessageChannel();
  const answering = new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  await send(request, port2);
  const { value, error } = await answering;
  port1.close();
  if (!error) return value;
  throw error.status === undefined ? new Error(error.message) : new ApiError(error.message, error.status, error.code);
}

/** Opens one of the keeper's own sheets, and says whether the key is another afterwards. @param {import("./keeper-types.js").KeeperSheet} sheet */
export async function showInKeeper(sheet) {
  try {
    const { frame, dialog } = await loadKeeper();
    dialog.showModal();
    frame.focus();
    return await askKeeper({ type: "show", sheet }).finally(() => dialog.close());
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
    return false;
  }
}

/** As much of a WebSocket as a match uses. The keeper holds the real one, and puts the pass into its hello. */
export class KeptSocket {
  /** @type {number} */
  readyState = WebSocket.CONNECTING;
  /** @type {(() => void) | null} */
  onopen = null;
  /** @type {((event: {data: string}) => void) | null} */
  onmessage = null;
  /** @type {(() => void) | null} */
  onclose = null;
  #channel = new MessageChannel();

  /** @param {string} path */
  constructor(path) {
    this.#channel.port1.onmessage = ({ data }) => this.#hear(data);
    send({ type: "socket", path }, this.#channel.port2).catch(() => this.#hear({}));
  }

  /** @param {string} text */
  send(text) {
    this.#channel.port1.postMessage(text);
  }

  close() {
    this.readyState = WebSocket.CLOSED;
    this.#channel.port1.postMessage(null);
    this.#channel.port1.close();
  }

  /** Anything but these two says that the socket has ended. @param {{opened?: true, data?: string}} news */
  #hear({ opened, data }) {
    if (data !== undefined) return this.onmessage?.({ data });
    if (!opened) this.close();
    else this.readyState = WebSocket.OPEN;
    (opened ? this.onopen : this.onclose)?.();
  }
}

/** @param {KeeperRequest} request @param {MessagePort} port */
async function send(request, port) {
  const { frame } = await loadKeeper();
  frame.contentWindow?.postMessage(request, siteOrigin(), [port]);
}

/** Callers share one frame, and only one that failed to load is made again. */
function loadKeeper() {
  return (loading ??= new Promise((resolve, reject) => {
    const style = { ...FILLING, display: "block" };
    const frame = h("iframe", { src: siteUrl("/keeper"), title: "Your account", allow: "clipboard-write", style });
    const dialog = h("dialog", { "aria-label": "Your account", style: { ...FILLING, overflow: "hidden" } }, frame);
    const timer = setTimeout(() => {
      dialog.remove();
      loading = null;
      reject(new ApiError("The leaderboard cannot be reached: either it or your connection is down.", 0, "connection"));
    }, LOAD_TIMEOUT_MS);
    addEventListener("message", ({ source, origin }) => {
      if (source !== frame.contentWindow || origin !== siteOrigin()) return;
      clearTimeout(timer);
      resolve({ frame, dialog });
    });
    document.documentElement.append(dialog);
  }));
}
