// The try-it board's opponent. It takes the most points that it can, and looks no further.

import { beadOf } from "./sides.js";

export function choosePath(game) {
  const onward = (path, gain) =>
    game
      .hops(path)
      .filter(({ closed }) => !closed)
      .flatMap(({ to, over }) => {
        const option = { path: [...path, to], gain: gain + (beadOf(game.board[over])?.worth ?? 0) };
        return [option, ...onward(option.path, option.gain)];
      });
  const options = [...game.board].flatMap((_, from) => onward([from], 0));
  const mostGain = Math.max(...options.map(({ gain }) => gain));
  const best = options.filter(({ gain }) => gain === mostGain);
  return best[Math.floor(Math.random() * best.length)].path;
}
