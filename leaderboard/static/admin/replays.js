// An entry's replay and move times, by its game's own definition.

import { h } from "../ui/dom.js";
import { playerName } from "../ui/player.js";
import { replayViewer } from "../sdk/replay/parts.js";
import { withDefinition } from "../site/with-game.js";
import { plot } from "./plot.js";

/** @typedef {import("./types.js").Played} Played */

/** @param {Played} played @param {AbortSignal} signal */
export function replay({ item, verdict, moves }, signal) {
  const played = { setup: verdict, moves, outcome: verdict.outcome, players: item.players, seat: null, result: null };
  return h("section", { "aria-label": "Replay" }, withDefinition(verdict.game, (game) => replayViewer(game, played, signal)));
}

/** @param {Played} played */
export const moveTimes = ({ item, verdict, moves }) =>
  withDefinition(verdict.game, ({ manifest, pauses }) => {
    const ticks = pauses?.(moves) ?? [moves.map(([tick], index) => tick - (moves[index - 1]?.[0] ?? 0))];
    return ticks.map((own, seat) => plot(playerName(item.players[seat]), own.map((pause) => (pause * 1000) / manifest.ticks_per_s)));
  });
