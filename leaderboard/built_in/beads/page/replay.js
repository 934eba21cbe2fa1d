// A verified match, played again by the page's own rules.

import { BeadsMatch } from "../../../rules/index.js";
import { cardWithRating, h } from "../../../static/sdk/live/index.js";
import { Board } from "./board.js";
import { MatchClock, SeatBar } from "./scoreboard.js";
import { SIDES } from "./sides.js";
import { headline, sums } from "./sums.js";

const MOVE_MS = 1000;

export function picture(ended) {
  const { players, moves, outcome, seat: own } = ended;
  const [amber, slate] = SIDES.map((side, seat) => new SeatBar(side, cardWithRating(players[seat], players[seat].rating)));
  const [near, far] = own === 1 ? [slate, amber] : [amber, slate];
  const [board, clock, finished] = [new Board({ bottom: SIDES[own ?? 0] }), new MatchClock(), new BeadsMatch(moves)];
  let game = new BeadsMatch();

  function draw(count) {
    const before = game.board;
    const isNext = count === game.moves.length + 1;
    if (isNext) game.play(moves[count - 1]);
    else game = new BeadsMatch(moves.slice(0, count));
    const path = game.moves.at(-1)?.slice(1);
    const final = count === moves.length ? outcome : null;
    const clockMs = final?.duration_ms ?? game.lastMoveMs;
    board.draw(game.board, { trail: path });
    if (isNext) board.animate(path, before);
    clock.draw(clockMs);
    [amber, slate].forEach((bar) => bar.draw(game, clockMs, { outcome: final }));
  }

  return {
    element: h("div", { class: "beads-replay" }, clock.element, h("div", { class: "match-table" }, far.element, board.element, near.element)),
    last: moves.length,
    stepMs: MOVE_MS,
    draw,
    summary: [headline(outcome, finished), sums(ended, finished)],
  };
}
