// An entry's replay and move times, by its game's own definition. That is the game's code, so this page is
// sandboxed: it has no origin, and gets one entry from the desk that frames it.

import { h, show } from "../ui/dom.js";
import { playerName } from "../ui/player.js";
import { replayViewer } from "../sdk/replay/parts.js";
import { withDefinition } from "../site/with-game.js";
import { plot } from "./plot.js";

/** @typedef {import("./types.js").Framed} Framed */
/** @typedef {import("../sdk/types.js").GameDefinition} GameDefinition */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {GameDefinition} game @param {Framed} entry */
function replay(game, { players, verdict, moves }) {
  const played = { setup: verdict, moves, outcome: verdict.outcome, players, seat: null, result: null };
  return replayViewer(game, played, new AbortController().signal);
}

/** @param {GameDefinition} game @param {Framed} entry */
function moveTimes({ manifest, pauses }, { players, moves }) {
  const ticks = pauses?.(moves) ?? [moves.map(([tick], index) => tick - (moves[index - 1]?.[0] ?? 0))];
  const plots = ticks.map((own, seat) => plot(playerName(players[seat]), own.map((pause) => (pause * 1000) / manifest.ticks_per_s)));
  return h("div", { class: "stack narrow" }, plots);
}

addEventListener("message", (/** @type {MessageEvent<Framed>} */ { source, data }) => {
  if (source !== parent) return;
  dispatchEvent(new CustomEvent("lookchoice", { detail: data.look }));
  show(main, withDefinition(data.verdict.game, (game) => [data.withReplay && replay(game, data), moveTimes(game, data)]));
});
new ResizeObserver(() => parent.postMessage({ height: main.offsetHeight }, "*")).observe(main);
parent.postMessage({ ready: true }, "*");
