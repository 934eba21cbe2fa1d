"""Small game folders for two."""

RACE = """
    export const start = () => ({ totals: [0, 0], moves: 0 });
    export const turn = (state) => [state.moves % 2];
    export function play(state, [, seat, steps]) {
      if (!(steps >= 1 && steps <= 3)) return "too_far";
      state.totals[seat] += steps;
      state.moves++;
    }
    export const over = (state) => state.moves === 4;
    export const score = (state, seat) => state.totals[seat];
    export const view = (state, seat) => ({ seat, totals: state.totals });
    export const moves = () => [[1], [2], [3]];
"""
"""Seats take turns to go one to three steps, twice each."""

BIDS = """
    const draw = () => 1000 + Math.floor(Math.random() * 1e9);
    export const start = () => ({ purses: [draw(), draw()], bids: [null, null] });
    export const turn = (state) => [0, 1].filter((seat) => state.bids[seat] === null);
    export function play(state, [, seat, bid]) {
      if (!(bid > 0)) return "no_bid";
      state.bids[seat] = bid;
    }
    export const over = (state) => !state.bids.includes(null);
    export const score = (state, seat) => (over(state) ? state.bids[seat] : 0);
    export const view = (state, seat) => ({ purse: state.purses[seat], bid: state.bids[seat] });
"""
"""A hidden game: both bid at once."""
