"""Coral's choice of tile."""

from typing import Final

from mypy_extensions import i64, u64

from rules.grid import NOWHERE, count, sole
from rules.noku.board import COOLDOWN_STEPS, Board, neighbours
from rules.noku.prng import Mulberry32

_TAKEN_TILE_VALUE: Final = 30
_PINCERED_TILE_VALUE: Final = 40
_TOUCHING_TILE_VALUE: Final = 6


class Level:
    def __init__(self, extra_wait_steps: i64, noise: u64) -> None:
        self.extra_wait_steps = extra_wait_steps
        self.noise = noise


LEVELS: Final = {
    "easy": Level(extra_wait_steps=9, noise=160),
    "normal": Level(extra_wait_steps=5, noise=40),
    "hard": Level(extra_wait_steps=2, noise=10),
}


class Bot:
    def __init__(self, level: Level, chance: Mulberry32) -> None:
        self.ready_step = level.extra_wait_steps
        self._level = level
        self._chance = chance

    def take_turn(self, board: Board) -> i64:
        """Flip a tile and say which, or give `NOWHERE` and be ready again in the next step."""
        choices = board.flippable(board.coral)
        if not choices:
            self.ready_step += 1
            return NOWHERE
        new = self._choose(board, choices)
        board.flip_to_coral(new)
        self.ready_step += COOLDOWN_STEPS + self._level.extra_wait_steps
        return sole(new)

    def _choose(self, board: Board, choices: i64) -> i64:
        """The first tile of the highest value."""
        chance, noise = self._chance, self._level.noise
        best: i64 = 0
        best_value: i64 = -1
        while choices:
            new = choices & -choices  # the lowest bit
            choices ^= new
            value = chance.below(noise)
            if new & board.blue:
                value += _TAKEN_TILE_VALUE
            if board.coral:
                value += _PINCERED_TILE_VALUE * count(board.pincered(board.coral, new))
                value += _TOUCHING_TILE_VALUE * count(neighbours(new) & board.coral)
            if value > best_value:
                best, best_value = new, value
        return best
