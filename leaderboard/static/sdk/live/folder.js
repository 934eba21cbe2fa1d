// A game folder for two players, as every page knows it.

import { siteUrl } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";
import { drawView } from "../replay/view.js";
import { MOVE_MS, positions } from "./replay.js";
import { thinker } from "./thinker.js";

/**
 * @param {import("../types.js").GameDefinition} folder As `loadFolder` gives it.
 * @returns {import("./types.js").MatchDefinition}
 */
export function matchDefinition(folder) {
  const startMatch = /** @type {any} */ (folder.start);
  return {
    ...folder,
    pagePath: `/games/${folder.manifest.name}/`,
    readMove: ([, seat, ...numbers]) => ({ seat, numbers }),
    startMatch,
    replay: (played) => viewPicture(startMatch, played),
    pauses(moves) {
      const pauses = moves.map(([tick], index) => tick - (moves[index - 1]?.[0] ?? 0));
      return [0, 1].map((seat) => pauses.filter((_, index) => moves[index][1] === seat));
    },
  };
}

/**
 * The same, with a computer opponent if its rules list their moves.
 * @param {import("./types.js").MatchDefinition} definition
 * @returns {Promise<import("./types.js").MatchDefinition>}
 */
export async function withComputer(definition) {
  const { startMatch: start, pagePath } = definition;
  if (!start || !(await start({ seed: 0, secret: "0".repeat(64) })).listsMoves) return definition;
  const script = new URL("computer-worker.js", import.meta.url);
  return { ...definition, computer: { start, thinker: (signal) => thinker(script, { folder: siteUrl(`${pagePath}rules/`) }, signal) } };
}

/**
 * A replay on a page that is not the game's own: what each seat saw.
 * @param {NonNullable<import("./types.js").PageGame["startMatch"]>} start @param {import("../types.js").Played} played
 */
async function viewPicture(start, played) {
  const seek = await positions(start, played);
  const picture = h("div", { class: "view panel", tabindex: 0, role: "group", "aria-label": "What the players saw" });

  /** @param {import("./types.js").Position} position */
  function draw(position) {
    const [first, second] = [0, 1].map((seat) => position.view(seat));
    const seen = JSON.stringify(first) === JSON.stringify(second) ? first : { "seat 0": first, "seat 1": second };
    show(picture, drawView(seen ?? { move: position.moves.at(-1)?.slice(1) ?? "none yet" }));
  }

  return { element: picture, last: played.moves.length, stepMs: MOVE_MS, draw: (/** @type {number} */ count) => void seek(count, draw) };
}
