// Pieces that several screens show.

import { h } from "../../../static/ui/dom.js";
import { icon } from "../../../static/ui/icons.js";
import { BADGES } from "./wording.js";

export function badge(id, earned) {
  const { name, how, icon: picture } = BADGES[id];
  return h(
    "li",
    { class: earned ? "badge earned" : "badge" },
    h("span", { class: "medal" }, icon(picture)),
    h("span", null, h("strong", null, name), h("small", null, earned ? how : `Locked · ${how}`)),
  );
}

export const deadEnd = (title, why, href, label) =>
  h(
    "div",
    { class: "stack narrow" },
    h("h1", null, title),
    h("p", { class: "notice bad", role: "alert" }, why),
    h("a", { class: "button", href }, label),
  );
