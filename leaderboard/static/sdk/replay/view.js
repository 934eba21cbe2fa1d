// The replay of a game that has no picture of its own. It draws any `view`: a board as a grid, an object as a list
// of its fields, and the rest as text.

import { h, show } from "../../ui/dom.js";
import { formatScore } from "../wording.js";
import { stepping } from "./stepping.js";

const FRAME_MS = 100;
const MAX_ITEMS = 40;
const MAX_CELLS = 4096;
const MAX_DEPTH = 4;
const BLANKS = ["", " ", ".", "0", "null", "false"];

/** @param {import("../types.js").SoloGame} game @param {import("../types.js").Played} played */
export async function viewPicture(game, played) {
  const caption = h("p", { class: "spread wrapping muted small" });
  const picture = h("div", { class: "view", tabindex: 0, role: "group", "aria-label": "What the player saw" });
  const steps = await stepping(game, played, FRAME_MS, () => {
    const { moves, score, view } = steps.play;
    const time = formatScore({ unit: "ms" }, steps.elapsedMs());
    show(
      caption,
      h("span", null, `Move ${moves.length.toLocaleString()} of ${played.moves.length.toLocaleString()} · ${time}`),
      score !== null && h("strong", null, formatScore(game.manifest, score)),
    );
    show(picture, drawView(view ?? { move: moves.at(-1)?.slice(1) ?? "none yet" }));
  });
  return { ...steps, element: h("div", { class: "panel stack tight" }, caption, picture) };
}

/** @param {any} value @returns {Node | string} */
export function drawView(value, depth = 0) {
  const rows = rowsOf(value);
  if (rows) return grid(rows);
  if (isPlain(value)) return text(value);
  if (Array.isArray(value) && value.every(isPlain)) return value.map(text).join(", ") || "none";
  if (depth === MAX_DEPTH) return JSON.stringify(value);
  const fields = Object.entries(value);
  const shown = fields.slice(0, MAX_ITEMS).map(([name, field]) => [name.replaceAll("_", " "), drawView(field, depth + 1)]);
  if (fields.length > MAX_ITEMS) shown.push(["and", `${fields.length - MAX_ITEMS} more`]);
  return h(
    "dl",
    null,
    shown.map(([name, field]) =>
      h("div", { class: typeof field !== "string" && "wide" }, h("dt", null, name), h("dd", null, field)),
    ),
  );
}

/** @param {unknown} value */
const isPlain = (value) => value === null || typeof value !== "object";

/** @param {unknown} value */
const text = (value) => (typeof value === "number" ? `${Number(value.toFixed(2))}` : `${value}`);

/** The rows of what looks like a board: lines or lists of one length, or a square number of cells. @param {any} value */
function rowsOf(value) {
  if (typeof value === "string" && value.includes("\n")) return rectangle(value.replace(/\n$/, "").split("\n"));
  if (typeof value !== "string" && !Array.isArray(value)) return null;
  const side = Math.sqrt(value.length);
  const isSquare = Number.isInteger(side) && side >= (typeof value === "string" ? 5 : 3);
  const lines = isSquare ? Array.from({ length: side }, (_, row) => value.slice(row * side, (row + 1) * side)) : [];
  return (Array.isArray(value) && rectangle(value)) || rectangle(lines);
}

/** @param {unknown[]} lines @returns {unknown[][] | null} */
function rectangle(lines) {
  const rows = lines.map((line) => (typeof line === "string" || Array.isArray(line) ? [...line] : []));
  const width = rows[0]?.length ?? 0;
  const even = rows.every((row) => row.length === width && row.every(isPlain));
  return even && rows.length > 1 && width > 1 && rows.length * width <= MAX_CELLS ? rows : null;
}

/** Equal cells have equal colours. @param {unknown[][]} rows */
function grid(rows) {
  const cell = (/** @type {unknown} */ value) => {
    const label = value === null ? "" : text(value);
    const hue = [...label].reduce((sum, letter) => (sum * 7 + letter.charCodeAt(0) * 47) % 360, 0);
    return h("td", BLANKS.includes(label) ? null : { class: "marked", style: { "--hue": hue } }, label);
  };
  return h(
    "table",
    { style: { "--columns": rows[0].length } },
    rows.map((row) => h("tr", null, row.map(cell))),
  );
}
