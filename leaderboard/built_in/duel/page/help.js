// How to play a duel: Noku's rules, and what a second person changes.

import { rulePanels } from "../../noku/page/screens/how.js";
import { h, icon, site, siteUrl } from "../../../static/sdk/live/index.js";

const TWO_PLAYERS = [
  "You both play at once, and each of you sees yourself as blue, starting at the bottom.",
  "Your flip shows at once. If the other got to that tile first, it goes back, and you can flip again.",
  "The clock runs on if you reload or lose your connection. Open the page again, and you are back in.",
  "As many tiles each is a draw.",
];

export const helpScreen = () =>
  h(
    "div",
    { class: "stack" },
    h("h1", null, "How to play"),
    rulePanels(),
    h("h2", null, "Against a person"),
    h(
      "ul",
      { class: "tips muted" },
      TWO_PLAYERS.map((text) => h("li", null, text)),
    ),
    h("p", { class: "muted small" }, "There are no stakes, fees or prizes.", site.wallets && " A signature is never a transaction."),
    h("a", { class: "button primary", href: siteUrl("/noku#/practice/easy") }, icon("play"), "Practice"),
  );
