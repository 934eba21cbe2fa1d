// How to play.

import { h } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { site } from "../../../../static/ui/site.js";

const SAMPLES = {
  B: ["blue"],
  C: ["coral"],
  o: ["empty", "open"],
  b: ["blue", "guarded"],
  c: ["coral", "guarded"],
  p: ["blue", "guarded pincered"],
};

const RULES = [
  [
    "oBo",
    "Flip",
    "You are blue, with the mark shown here. Tap an empty or coral tile next to one of yours: up, down, left or right.",
  ],
  [
    "Bbc",
    "Guard",
    "A flipped tile has a ring around it, and is safe for 2 seconds. You can flip again in half a second, when the ring around your score is full.",
  ],
  [
    "Bpb",
    "Pincer",
    "Flip so that an unguarded coral tile lies between your new tile and another of yours, and it turns too.",
  ],
  [
    "BBC",
    "Win",
    "Hold more tiles than coral after 45 seconds. If you lose them all, flip any unguarded tile to get back in.",
  ],
];

const TIPS = [
  "Taking a coral tile is worth two: one up for you, one down for the bot.",
  "Corners cannot be pincered, and edges only along the edge.",
  "Whatever you flip in the last 2 seconds is yours for good.",
  "On a keyboard, move with the arrow keys and flip with Enter or Space.",
];

function sample(letter) {
  const [owner, state = ""] = SAMPLES[letter];
  return h("span", { class: `tile ${state}`, "data-owner": owner }, icon("pincer"));
}

const rule = ([tiles, name, text]) =>
  h(
    "section",
    { class: "panel stack tight" },
    h(
      "div",
      { class: "spread" },
      h("h2", null, name),
      h("div", { class: "sample", "aria-hidden": "true" }, [...tiles].map(sample)),
    ),
    h("p", { class: "muted" }, text),
  );

export const rulePanels = () => h("div", { class: "columns rules" }, RULES.map(rule));

export const howScreen = () =>
  h(
    "div",
    { class: "stack" },
    h("h1", null, "How to play"),
    rulePanels(),
    h(
      "div",
      { class: "columns" },
      h(
        "section",
        { class: "stack tight" },
        h("h2", null, "Tips"),
        h(
          "ul",
          { class: "tips muted" },
          TIPS.map((tip) => h("li", null, tip)),
        ),
      ),
      h(
        "section",
        { class: "stack tight" },
        h("h2", null, "No stakes, fees or prizes"),
        h(
          "p",
          { class: "muted" },
          site.wallets && [
            "Practice needs no wallet. To get on a board, sign one line of text with a Solana wallet or a guest key. ",
            "It is never a transaction. ",
          ],
          "Your flips are replayed, and only the score that they give counts.",
        ),
        h("a", { class: "button primary", href: "#/practice/easy" }, icon("play"), "Try a practice round"),
      ),
    ),
  );
