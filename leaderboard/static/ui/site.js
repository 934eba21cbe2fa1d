// What the operator has set: the site's title, logo and looks, and whether it has wallets.

import { getJson } from "./api.js";

/** The site's own pages hold it from the start. In any other, read it after `loadSite`. @type {import("./looks/types.js").Site} */
export const site = { title: null, logo: null, wallets: true, pages: [], ...globalThis.window?.leaderboardSite };

/** @type {Promise<unknown> | null} */
let loading = site.looks ? Promise.resolve() : null;

/** Callers share one request, and only a failed one is made again. */
export const loadSite = () =>
  (loading ??= getJson("/api/appearance").then(
    (answer) => Object.assign(site, answer),
    (error) => {
      loading = null;
      throw error;
    },
  ));

/** Names the browser's tab. @param {string} text */
export const setTitle = (text) => void (document.title = site.title ? `${text} · ${site.title}` : text);

/** The site's default look, as CSS for a shadow root. */
export function lookRules() {
  const { "color-scheme": scheme, ...tokens } = { ...site.looks?.arena[0].style, ...site.looks?.skin[0].style };
  const declarations = Object.entries(tokens).map(([name, value]) => `${name}:${value}`);
  return scheme ? `:host{${declarations.join(";")}}.sdk{color-scheme:${scheme}}` : "";
}
