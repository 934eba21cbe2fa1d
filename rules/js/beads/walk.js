// One bead's way through one move, on a copy of the board, so that a refused move changes nothing.

import { EMPTY, RAYS, RIVAL, sideOf } from "./board.js";

export const MAX_LANDINGS = 3;

export const OBSTACLES = {
  occupied: "a bead stands there",
  no_line: "that is neither one nor two steps along a line",
  slide_in_chain: "that is a slide, and a chain holds jumps alone",
  nothing_to_jump: "no rival bead lies between them",
  landing_limit: `this bead has landed there ${MAX_LANDINGS} times already`,
};

export class Walk {
  captures = 0;
  #slid = false;

  /** `earlier` is the walk of this side's last move: the same bead goes on counting its landings. */
  constructor(board, from, earlier) {
    this.board = [...board];
    this.at = from;
    this.landings = new Map(earlier?.at === from ? earlier.landings : []);
  }

  /** The rule that a hop would break, or null. */
  brokenRule(to, inChain) {
    const ray = this.#rayTo(to);
    if (this.board[to] !== EMPTY) return "occupied";
    if (!ray) return "no_line";
    if (ray.next === to && inChain) return "slide_in_chain";
    if (ray.behind === to && !this.#isRival(ray.next)) return "nothing_to_jump";
    if (this.landings.get(to) === MAX_LANDINGS) return "landing_limit";
    return null;
  }

  /** The point that a hop along a line passes over, or null for a slide. */
  over(to) {
    const { next } = this.#rayTo(to);
    return next === to ? null : next;
  }

  nextHops() {
    if (this.#slid) return [];
    return RAYS[this.at]
      .flatMap(({ next, behind }) => (behind === null ? [next] : [next, behind]))
      .map((to) => ({ to, rule: this.brokenRule(to, this.captures > 0) }))
      .filter(({ rule }) => rule === null || rule === "landing_limit")
      .map(({ to, rule }) => ({ to, over: this.over(to), closed: rule !== null }));
  }

  hop(to) {
    const over = this.over(to);
    if (over === null) {
      this.#slid = true;
    } else {
      this.board[over] = EMPTY;
      this.captures++;
    }
    [this.board[to], this.board[this.at]] = [this.board[this.at], EMPTY];
    this.at = to;
    this.landings.set(to, (this.landings.get(to) ?? 0) + 1);
  }

  #rayTo(to) {
    return RAYS[this.at].find(({ next, behind }) => to === next || to === behind);
  }

  #isRival(point) {
    return sideOf(this.board[point]) === RIVAL[sideOf(this.board[this.at])];
  }
}
