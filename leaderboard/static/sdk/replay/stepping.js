// Takes a posted round to any position, by the game's own rules.

import { LocalPlay } from "../local-play.js";

const MOVE_MS = 400;

/**
 * A world that moves by itself has a position for each `frameMs` of its time, and any other game one for each move.
 * @param {import("../types.js").SoloGame} game
 * @param {Pick<import("../types.js").Played, "setup" | "moves" | "outcome">} played
 * @param {number} frameMs
 * @param {() => void} onChange Is called once `play` stands at the position that was asked for.
 */
export async function stepping(game, { setup, moves, outcome }, frameMs, onChange) {
  const restart = () => game.start(setup);
  const [probe, runner] = await Promise.all([restart(), restart()]);
  probe.advanceTo(1);
  const byTime = probe.tick > 0;
  const last = byTime ? Math.floor(outcome.duration_ms / frameMs) + 1 : moves.length;
  const msOf = (/** @type {number} */ tick) => (tick * 1000) / game.manifest.ticks_per_s;
  let position = 0;
  const play = new LocalPlay(runner, restart, () => draw(position));

  /** @param {number} next */
  function draw(next) {
    position = next;
    if (play.busy) return;
    const tick = Math.floor((position * frameMs * game.manifest.ticks_per_s) / 1000);
    if (byTime ? tick < play.tick && position < last : position < play.moves.length) return play.rewind();
    const isDue = (/** @type {number} */ index) => (byTime ? moves[index][0] <= tick : index < position);
    for (let index = play.moves.length; index < moves.length && isDue(index); index++) play.play(moves[index]);
    if (byTime) play.advanceTo(position === last ? Infinity : tick);
    onChange();
  }

  return {
    byTime,
    last,
    stepMs: byTime ? frameMs : MOVE_MS,
    stops: byTime ? moves.map(([tick]) => Math.ceil(msOf(tick) / frameMs)) : undefined,
    draw,
    play,
    hasEnded: () => position === last && !play.busy,
    elapsedMs: () => Math.floor(msOf(play.tick)),
  };
}
