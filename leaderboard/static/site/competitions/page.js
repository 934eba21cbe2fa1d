// The parts that the page of an event and that of a tournament both have.

import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { playerCard } from "../../ui/player.js";
import { NO_STAKES, PHASES, countdown } from "./wording.js";

/** @param {{emblem: Node, eyebrow: string, title: string, facts: string[]}} parts */
export const heading = ({ emblem, eyebrow, title, facts }) =>
  h(
    "header",
    { class: "game-heading" },
    emblem,
    h("div", null, h("p", { class: "eyebrow" }, eyebrow), h("h1", null, h("bdi", null, title)), h("p", { class: "muted small" }, facts.join(" · "))),
  );

/** @param {keyof PHASES} phase @param {unknown} figure What stands beside it, such as a clock. */
export const phaseLine = (phase, figure) =>
  h("div", { class: "spread wrapping" }, h("strong", { class: `phase ${phase}` }, PHASES[phase]), figure && h("p", { class: "event-clock" }, figure));

/** @param {string} label @param {number} atMs */
export const clock = (label, atMs) => [h("small", null, label), " ", countdown(atMs)];

/** @param {(string | false)[]} notes @param {import("../../ui/ranking.js").Player | null} maker */
export const howItWorks = (notes, maker) =>
  h(
    "section",
    { class: "panel stack tight" },
    h("h2", { class: "eyebrow" }, "How it works"),
    h("ul", { class: "event-notes muted small" }, [...notes, NO_STAKES].map((note) => note && h("li", null, note))),
    maker && [h("h2", { class: "eyebrow" }, "Made by"), playerCard(maker)],
  );

/** @param {import("./types.js").Kind} kind */
export const backToAll = (kind) => h("a", { class: "quiet-link all-events", href: `#/${kind}s` }, icon("back"), `All ${kind}s`);
