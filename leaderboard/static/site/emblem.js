// A game's picture: its page's icon, or else its first letter on a colour of its own.

import { siteUrl } from "../ui/api.js";
import { h } from "../ui/dom.js";
import { playUrl } from "./games.js";

/** @param {string} src */
export const pictured = (src) => h("img", { class: "emblem", src, alt: "" });

/** @param {import("./games.js").Game} game */
export function emblem(game) {
  if (!game.rules) return pictured(siteUrl("/static/ui/logo.svg"));
  if (game.icon) return pictured(`${playUrl(game)}${game.icon}`);
  const hue = [...game.name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  const initial = [...game.title][0].toUpperCase();
  return h("span", { class: "emblem lettered", "aria-hidden": "true", style: { "--hue": hue } }, initial);
}
