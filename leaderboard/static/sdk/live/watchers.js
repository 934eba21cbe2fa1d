// A button that says how many are watching, and shares the link for more.

import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { shareLink } from "../../ui/share.js";
import { sharedAddress } from "./parts.js";

/** @param {import("./types.js").PageGame} game @param {string} id The match's. */
export function watchersButton(game, id) {
  const count = h("span");
  const onclick = () => shareLink(`${sharedAddress(game)}#/match/${id}`, `Watch this match of ${game.manifest.title}`);
  return {
    element: h("button", { class: "watchers", title: "Share a link for watchers", onclick }, icon("eye"), count),
    update: (/** @type {number} */ watchers) => show(count, watchers, h("span", { class: "spoken" }, " watching")),
  };
}
