// A match of Beads, one move at a time.

import { BadInput } from "../bad-input.js";
import { foul } from "../foul.js";
import { PLACES, onBoard } from "../grid.js";
import { LINES, RIVAL, START, pointsOf, sideOf, worthOf } from "./board.js";
import { CLOCK_MS, FORFEIT_MS, FREE_THINKING_MS, slowPlayPoints } from "./clock.js";
import { MAX_LANDINGS, OBSTACLES, Walk } from "./walk.js";

const WIN_BONUS = 5;
const EARLY_ENDINGS = { wipe_out: "a wipe-out", blocked: "a block", forfeit: "a forfeit" };

export const BEADS = Object.freeze({
  game: "beads/1",
  clockMs: CLOCK_MS,
  freeThinkingMs: FREE_THINKING_MS,
  forfeitMs: FORFEIT_MS,
  maxLandings: MAX_LANDINGS,
  winBonus: WIN_BONUS,
  lines: Object.freeze(LINES),
});

export class BeadsMatch {
  board = START;
  moves = [];
  turn = "player";
  lastMoveMs = 0;
  #lastWalk = { player: null, opponent: null };
  #slowPlay = { player: 0, opponent: 0 };
  #lastCapturer = null;

  constructor(moves = []) {
    for (const move of moves) {
      const refusal = this.play(move);
      if (refusal) throw new BadInput(refusal.detail);
    }
  }

  get stuck() {
    return pointsOf(this.board, this.turn).every((from) => this.hops([from]).every(({ closed }) => closed));
  }

  hops(path) {
    return sideOf(this.board[path[0]]) === this.turn ? this.#walk(path).nextHops() : [];
  }

  preview(path) {
    return this.#walk(path).board.join("");
  }

  play(move) {
    const refusal = this.#refusalBeforeHops(move);
    if (refusal) return refusal;
    const [ms, from, ...landings] = move;
    const walk = this.#walk([from]);
    for (const to of landings) {
      const rule = walk.brokenRule(to, landings.length > 1);
      if (rule) return this.#foul(rule, `goes from point ${walk.at} to point ${to}, but ${OBSTACLES[rule]}`);
      walk.hop(to);
    }
    if (walk.captures) this.#lastCapturer = this.turn;
    this.#lastWalk[this.turn] = walk;
    this.#slowPlay[this.turn] += slowPlayPoints(ms - this.lastMoveMs);
    this.board = walk.board.join("");
    this.moves.push([...move]);
    this.lastMoveMs = ms;
    this.turn = RIVAL[this.turn];
    return null;
  }

  tally(side, atMs = this.lastMoveMs) {
    const surviving = worthOf(this.board, side);
    const captured = worthOf(START, RIVAL[side]) - worthOf(this.board, RIVAL[side]);
    const unfinished = side === this.turn ? slowPlayPoints(atMs - this.lastMoveMs) : 0;
    return {
      beads: pointsOf(this.board, side).length,
      surviving,
      captured,
      slowPlay: this.#slowPlay[side] + unfinished,
      liveScore: surviving + captured,
    };
  }

  outcome() {
    const { ending, winner, durationMs } = this.#end();
    const scoreOf = (side) => {
      const { captured, slowPlay, surviving } = this.tally(side, durationMs);
      return captured - slowPlay + (side === winner ? surviving + WIN_BONUS : 0);
    };
    return {
      score: scoreOf("player"),
      opponent_score: scoreOf("opponent"),
      result: winner === "player" ? "win" : "loss",
      ending,
      duration_ms: durationMs,
      badges: [],
      board: this.board,
    };
  }

  #end() {
    const winner = RIVAL[this.turn];
    const forfeitAtMs = this.lastMoveMs + FORFEIT_MS;
    if (!this.tally(this.turn).beads) return { ending: "wipe_out", winner, durationMs: this.lastMoveMs };
    if (this.stuck) return { ending: "blocked", winner, durationMs: this.lastMoveMs };
    if (forfeitAtMs <= CLOCK_MS) return { ending: "forfeit", winner, durationMs: forfeitAtMs };
    return { ...this.#tieBreak(), durationMs: CLOCK_MS };
  }

  #tieBreak() {
    const [amber, slate] = [this.tally("player"), this.tally("opponent")];
    for (const [ending, lead] of [
      ["points", amber.surviving - slate.surviving],
      ["beads", amber.beads - slate.beads],
    ]) {
      if (lead) return { ending, winner: lead > 0 ? "player" : "opponent" };
    }
    if (this.#lastCapturer) return { ending: "last_capture", winner: this.#lastCapturer };
    return { ending: "no_capture", winner: "opponent" };
  }

  #refusalBeforeHops([ms, ...path]) {
    if (path.length < 2) {
      return this.#foul("bad_shape", "must be three numbers or more: a time, a start and each landing");
    }
    if (!Number.isInteger(ms) || ms < 0 || ms >= CLOCK_MS) {
      return this.#foul("outside_clock", `is outside the clock, which runs from 0 to ${CLOCK_MS - 1} ms`);
    }
    if (this.moves.length && ms <= this.lastMoveMs) {
      return this.#foul("out_of_order", `is at ${ms} ms, but the move before was at ${this.lastMoveMs} ms`);
    }
    if (!path.every(onBoard)) {
      return this.#foul("off_board", `is off the board, whose points run from 0 to ${PLACES.length - 1}`);
    }
    if (this.stuck || ms - this.lastMoveMs >= FORFEIT_MS) {
      const { ending, durationMs } = this.#end();
      return this.#foul("match_over", `comes after the match ended at ${durationMs} ms, in ${EARLY_ENDINGS[ending]}`);
    }
    if (sideOf(this.board[path[0]]) !== this.turn) {
      return this.#foul("not_your_bead", `starts from point ${path[0]}, where the side to move has no bead`);
    }
    return null;
  }

  #foul(rule, complaint) {
    return foul(this.moves.length, rule, complaint);
  }

  #walk([from, ...landings]) {
    const walk = new Walk(this.board, from, this.#lastWalk[this.turn]);
    landings.forEach((to) => walk.hop(to));
    return walk;
  }
}
