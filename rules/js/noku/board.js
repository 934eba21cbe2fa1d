// Noku's tiles: who holds each, and until when it is guarded.

import { PLACES, STRAIGHT, rays } from "../grid.js";

export const BLUE = "B";
export const CORAL = "C";
export const GUARD_STEPS = 20;

const EMPTY = ".";
const RIVAL = { [BLUE]: CORAL, [CORAL]: BLUE };
const RAYS = PLACES.map((tile) => rays(tile, STRAIGHT));

export class Board {
  tiles = PLACES.map(() => EMPTY);
  guardedUntil = PLACES.map(() => 0);

  constructor(blueTile, coralTile) {
    this.tiles[blueTile] = BLUE;
    this.tiles[coralTile] = CORAL;
  }

  toString() {
    return this.tiles.join("");
  }

  count(colour) {
    return this.tiles.filter((holder) => holder === colour).length;
  }

  touching(colour, tile) {
    return RAYS[tile].filter(({ next }) => this.tiles[next] === colour).length;
  }

  /** The rule that a flip would break, or null. */
  brokenRule(colour, tile, step) {
    if (this.tiles[tile] === colour) return "own_tile";
    if (step < this.guardedUntil[tile]) return "guarded";
    if (!this.touching(colour, tile) && this.tiles.includes(colour)) return "not_adjacent";
    return null;
  }

  pincered(colour, tile, step) {
    return RAYS[tile]
      .filter(({ next, behind }) => this.tiles[next] === RIVAL[colour] && this.tiles[behind] === colour)
      .map(({ next }) => next)
      .filter((next) => step >= this.guardedUntil[next]);
  }

  /** Makes a legal flip, and gives the tiles that it pincered. */
  flip(colour, tile, step) {
    const pincered = this.pincered(colour, tile, step);
    for (const turned of [tile, ...pincered]) {
      this.tiles[turned] = colour;
      this.guardedUntil[turned] = step + GUARD_STEPS;
    }
    return pincered;
  }
}
