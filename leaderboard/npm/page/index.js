// The npm package's entry. It loads the leaderboard's own /sdk.js, so a bundler has nothing to rewrite, and a game
// that was uploaded long ago stays in step with its leaderboard.

/** @typedef {typeof import("../../static/sdk/index.js")} Sdk */

const RETRY_WAITS_MS = [500, 1000, 2000];
const TIMEOUT_MS = 20_000;

export class SdkError extends Error {
  name = "SdkError";

  /** @param {"refused" | "unreachable"} reason @param {string} message @param {unknown} [cause] */
  constructor(reason, message, cause) {
    super(message, { cause });
    this.reason = reason;
  }

  /** The loaded module has a class of its own. @param {any} error */
  static [Symbol.hasInstance](error) {
    return error?.name === "SdkError";
  }
}

/** @type {Map<string, Promise<Sdk>>} */
const modules = new Map();
/** A browser remembers that an import failed, so each new attempt needs another address. */
let failures = 0;

/** @type {Sdk["connect"]} */
export const connect = async (name = fromBuild("game"), where) => (await load(where)).connect(name);

/** @type {Sdk["connectMatches"]} */
export const connectMatches = async (name = fromBuild("game"), where) => (await load(where)).connectMatches(name);

/** @param {"game" | "site"} field What the Vite plugin wrote into the page. */
const fromBuild = (field) => document.querySelector(`meta[name=ranked-${field}]`)?.getAttribute("content") ?? undefined;

const siteInAddress = () => /^(.*\/)games\/[\w-]+\/\d+\//.exec(location.origin + location.pathname)?.[1];

/** @param {{site?: string}} [where] */
function load({ site = fromBuild("site") ?? siteInAddress() } = {}) {
  if (!site?.trim()) {
    const mend = 'Give its address as `site`, to the Vite plugin or to connect("snake", { site }).';
    throw new SdkError("refused", `This page names no leaderboard. ${mend}`);
  }
  const root = new URL(site.trim().replace(/\/*$/, "/"), location.href).href;
  const loading = modules.get(root) ?? importFrom(root);
  modules.set(root, loading);
  loading.catch(() => modules.delete(root));
  return loading;
}

/** @param {string} root @returns {Promise<Sdk>} */
async function importFrom(root, waitsMs = RETRY_WAITS_MS) {
  const address = `${root}sdk.js${failures ? `#${failures}` : ""}`;
  try {
    return await import(/* @vite-ignore */ /* webpackIgnore: true */ address);
  } catch (cause) {
    failures++;
    if (await isRefused(root)) {
      const mend = `Its operator must start it with --allow-origin ${origin === "null" ? '"*"' : origin}.`;
      throw new SdkError("refused", `The leaderboard does not allow this site to use it. ${mend}`, cause);
    }
    if (!waitsMs.length)
      throw new SdkError("unreachable", "The leaderboard cannot be reached: either it or your connection is down.", cause);
    await new Promise((wake) => setTimeout(wake, waitsMs[0]));
    return importFrom(root, waitsMs.slice(1));
  }
}

/** A browser reports a refused origin as it does a dead connection. @param {string} root */
const isRefused = (root) =>
  fetch(`${root}api/origin`, { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((response) => response.json())
    .then(({ allowed }) => allowed === false && new URL(root).origin !== origin)
    .catch(() => false);
