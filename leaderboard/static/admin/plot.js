// A bar for the pause before each of one player's moves.

import { h, svg } from "../ui/dom.js";

/** @param {number} ms */
const seconds = (ms) => `${(ms / 1000).toLocaleString(undefined, { maximumSignificantDigits: 3 })} s`;

/** @param {string} name @param {number[]} pausesMs */
export function plot(name, pausesMs) {
  if (!pausesMs.length) return h("p", { class: "panel muted" }, `${name} made no move.`);
  const sorted = [...pausesMs].sort((one, other) => one - other);
  const [shortest, median, longest] = [0, sorted.length >> 1, sorted.length - 1].map((index) => sorted[index]);
  const bars = pausesMs.map((ms, index) => `M${index + 0.1} 1v${-ms / (longest || 1)}h0.8V1z`).join("");
  const figures = `Shortest ${seconds(shortest)}, median ${seconds(median)}, longest ${seconds(longest)}`;
  return h(
    "figure",
    { class: "panel desk-plot" },
    h("figcaption", null, h("strong", null, name), ": the pause before each move"),
    h("div", { class: "desk-axis", "aria-hidden": "true" }, h("span", null, seconds(longest)), h("span", null, "0")),
    svg("svg", { viewBox: `0 0 ${pausesMs.length} 1`, preserveAspectRatio: "none", role: "img", "aria-label": figures }, svg("path", { d: bars })),
    h("div", { class: "spread" }, h("span", null, "Move 1"), h("span", null, pausesMs.length.toLocaleString())),
    h("p", null, figures),
  );
}
