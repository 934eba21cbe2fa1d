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

RACE_WAT = """
(memory (export "memory") 1)
(data (i32.const 16) "too_far\\00[[1],[2],[3]]\\00")
(data (i32.const 48) "{\\"seat\\":null,\\"totals\\":[0,0]}\\00")
(data (i32.const 96) "{\\"seat\\":0,\\"totals\\":[0,0]}\\00")
(global $moves (mut i32) (i32.const 0))
(func (export "start"))
(func (export "turn") (result i32) (i32.shl (i32.const 1) (i32.and (global.get $moves) (i32.const 1))))
(func $total (export "score") (param $seat i32) (result i32) (i32.load8_u (local.get $seat)))
(func (export "play") (param $tick i32) (param $seat i32) (param $steps i32) (result i32)
  (if (i32.gt_u (i32.sub (local.get $steps) (i32.const 1)) (i32.const 2)) (then (return (i32.const 16))))
  (i32.store8 (local.get $seat) (i32.add (call $total (local.get $seat)) (local.get $steps)))
  (global.set $moves (i32.add (global.get $moves) (i32.const 1)))
  (i32.const 0))
(func (export "over") (result i32) (i32.eq (global.get $moves) (i32.const 4)))
(func (export "moves") (param i32) (result i32) (i32.const 24))
(func $digit (param $at i32) (param i32) (i32.store8 (local.get $at) (i32.add (i32.const 48) (local.get 1))))
(func (export "view") (param $seat i32) (result i32)
  (call $digit (i32.const 71) (call $total (i32.const 0)))
  (call $digit (i32.const 73) (call $total (i32.const 1)))
  (call $digit (i32.const 104) (local.get $seat))
  (call $digit (i32.const 116) (call $total (i32.const 0)))
  (call $digit (i32.const 118) (call $total (i32.const 1)))
  (select (i32.const 48) (i32.const 96) (i32.lt_s (local.get $seat) (i32.const 0))))
"""
"""`RACE` in WebAssembly."""
