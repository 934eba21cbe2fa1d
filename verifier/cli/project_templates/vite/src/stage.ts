// Draws a round, and passes on the player's moves.

import type { Round } from "replay-verifier-sdk";
import { type State, WIDTH } from "./rules";
import "./stage.css";

const SIGNS = ["●", "▲", "■", "◆"];

export function createStage(parent: HTMLElement, play: (move: number) => void) {
  const tiles = Array.from({ length: WIDTH * WIDTH }, (_, cell) => {
    const tile = document.createElement("button");
    tile.onclick = () => play(cell);
    return tile;
  });
  const grid = document.createElement("div");
  grid.className = "tiles";
  grid.style.setProperty("--width", String(WIDTH));
  parent.append(grid);

  return {
    /** Gives the line below the game. */
    draw({ state, kind }: Round<State>) {
      if (!grid.firstChild) grid.append(...tiles);
      state.tiles.forEach((each, cell) => {
        tiles[cell].dataset.kind = String(each);
        tiles[cell].textContent = SIGNS[each];
      });
      return `Score: ${state.points}. Pops left: ${state.movesLeft}. (${kind})`;
    },
    remove: () => grid.remove(),
  };
}
