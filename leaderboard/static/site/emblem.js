// A game's picture: its page's icon, or else its first letter on a colour of its own.

import { siteUrl } from "../ui/api.js";
import { h } from "../ui/dom.js";

/** @param {string} src */
export const pictured = (src) => h("img", { class: "emblem", src, alt: "" });

/** @param {import("../ui/games.js").Game} game */
export function emblem(game) {
  if (game.picture) return pictured(siteUrl(game.picture));
  const hue = [...game.name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  const initial = [...game.title][0].toUpperCase();
  return h("span", { class: "emblem lettered", "aria-hidden": "true", style: { "--hue": hue } }, initial);
}
