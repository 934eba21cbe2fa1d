// An entry's replay and move times, by its game's own screens.

import { NOKU } from "../../rules/index.js";
import { viewer as beadsViewer } from "../../built_in/beads/page/replay.js";
import { playedBack as duelPlayedBack } from "../../built_in/duel/page/replay.js";
import { viewPlayer } from "../site/view-player.js";
import { playedBack } from "../../built_in/noku/page/screens/replay.js";
import { siteUrl } from "../ui/api.js";
import { h } from "../ui/dom.js";
import { loaded } from "../ui/loaded.js";
import { playerName } from "../ui/player.js";
import { plot } from "./plot.js";

/** @typedef {import("./types.js").Played} Played */
/**
 * @typedef {object} BuiltIn
 * @property {string[]} styles They are on the page only while the replay is, since games share class names.
 * @property {(played: Played, signal: AbortSignal) => unknown} view
 * @property {(moves: number[][]) => number[][]} pausesMs For each player.
 */

const NOKU_STYLES = ["built_in/noku/page/tiles.css", "built_in/noku/page/arena.css"];

/** @param {number[][]} moves @param {number} tickMs */
const pauses = (moves, tickMs) => moves.map(([tick], index) => (tick - (moves[index - 1]?.[0] ?? 0)) * tickMs);

/** @type {Record<string, BuiltIn>} */
const BUILT_IN = {
  "noku/1": {
    styles: NOKU_STYLES,
    view: ({ item, verdict, moves }, signal) =>
      h("div", { class: "stack desk-board" }, playedBack({ ...verdict, moves, player: item.players[0] }, signal)),
    pausesMs: (moves) => [pauses(moves, NOKU.stepMs)],
  },
  "noku-duel/1": {
    styles: NOKU_STYLES,
    view: ({ item, verdict, moves }, signal) =>
      h("div", { class: "stack desk-board" }, duelPlayedBack({ players: item.players, moves, seed: verdict.seed }, 0, signal)),
    pausesMs: (moves) => [0, 1].map((side) => pauses(moves.filter((move) => move[1] === side), NOKU.stepMs)),
  },
  "beads/1": {
    styles: ["static/sdk/live/live.css", "built_in/beads/page/board.css", "built_in/beads/page/match.css"],
    view: ({ item, verdict, moves }, signal) =>
      beadsViewer({ players: item.players, moves, outcome: verdict.outcome, result: null }, null, signal),
    pausesMs: (moves) => [0, 1].map((side) => pauses(moves, 1).filter((_, index) => index % 2 === side)),
  },
};

const gone = () => h("p", { class: "notice" }, "This game is no longer on this site.");

/** @param {Played} played @param {AbortSignal} signal */
export function replay(played, signal) {
  const { verdict, moves } = played;
  const builtIn = BUILT_IN[verdict.game];
  /** @param {{games: import("../site/games.js").Game[]}} listed */
  function ofFolder({ games }) {
    const game = games.find(({ name }) => name === verdict.game);
    if (!game) return gone();
    const fields = [...Object.keys(game.options), game.hidden ? "secret" : "seed"];
    const setup = Object.fromEntries(fields.map((name) => [name, verdict[name]]));
    return h("div", { class: "narrow" }, viewPlayer(game, { setup, moves, outcome: verdict.outcome }, signal));
  }
  const styles = (builtIn?.styles ?? []).map((file) => h("link", { rel: "stylesheet", href: siteUrl(`/${file}`) }));
  return h("section", { "aria-label": "Replay" }, styles, builtIn ? builtIn.view(played, signal) : loaded("/api/games", ofFolder));
}

/** @param {Played} played */
export function moveTimes({ item, verdict, moves }) {
  const plots = (/** @type {number[][]} */ all) => all.map((pausesMs, seat) => plot(playerName(item.players[seat]), pausesMs));
  if (verdict.game in BUILT_IN) return plots(BUILT_IN[verdict.game].pausesMs(moves));
  const ofFolder = ({ ticks_per_s = 1000 }) => plots([pauses(moves, 1000 / ticks_per_s)]);
  return loaded(`/games/${verdict.game}/rules/game.json`, ofFolder, { failed: gone });
}
