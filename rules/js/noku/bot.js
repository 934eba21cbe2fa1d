import { PLACES } from "../grid.js";
import { BLUE, CORAL } from "./board.js";

const STEAL_VALUE = 30;
const PINCER_VALUE = 40;
const TOUCH_VALUE = 6;

/** The tile that the bot flips, or null. It takes one draw for each tile that it may flip. */
export function chooseTile(board, step, draw, noise) {
  let best = { tile: null, value: -1 };
  for (const tile of PLACES) {
    if (board.brokenRule(CORAL, tile, step)) continue;
    const value =
      (board.tiles[tile] === BLUE ? STEAL_VALUE : 0) +
      PINCER_VALUE * board.pincered(CORAL, tile, step).length +
      TOUCH_VALUE * board.touching(CORAL, tile) +
      (draw() % noise);
    if (value > best.value) best = { tile, value };
  }
  return best.tile;
}
