"""Coral's choice of tile."""

from typing import Final

from mypy_extensions import i64

from rules.grid import count, first, holds, only
from rules.noku.board import COOLDOWN_STEPS, Board, neighbours
from rules.noku.prng import Mulberry32

_TAKEN_TILE_VALUE: Final = 30
_PINCERED_TILE_VALUE: Final = 40
_TOUCHING_TILE_VALUE: Final = 6


class Level:
    def __init__(self, extra_wait_steps: i64, noise: i64) -> None:
        self.extra_wait_steps = extra_wait_steps
        self.noise = noise


LEVELS: Final = {
    "easy": Level(extra_wait_steps=9, noise=160),
    "normal": Level(extra_wait_steps=5, noise=40),
    "hard": Level(extra_wait_steps=2, noise=10),
}


class Bot:
    def __init__(self, level: Level, chance: Mulberry32) -> None:
        self._level = level
        self._chance = chance
        self._ready_step = level.extra_wait_steps

    def can_flip(self, board: Board) -> bool:
        return board.step >= self._ready_step and board.flippable(board.coral) != 0

    def flip(self, board: Board) -> i64:
        """Flip the first tile of the highest value, and say which it was."""
        best_tile: i64 = 0
        best_value: i64 = -1
        choices = board.flippable(board.coral)
        while choices:
            tile = first(choices)
            choices ^= only(tile)
            value = _merit(board, tile) + self._chance.draw() % self._level.noise
            if value > best_value:
                best_tile, best_value = tile, value
        board.flip_to_coral(best_tile)
        self._ready_step = board.step + COOLDOWN_STEPS + self._level.extra_wait_steps
        return best_tile


def _merit(board: Board, tile: i64) -> i64:
    return (
        (_TAKEN_TILE_VALUE if holds(board.blue, tile) else 0)
        + _PINCERED_TILE_VALUE * count(board.pincered(board.coral, tile))
        + _TOUCHING_TILE_VALUE * count(neighbours(only(tile)) & board.coral)
    )
