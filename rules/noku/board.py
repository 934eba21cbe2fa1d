"""Who holds each tile, which tiles are guarded, and what a flip turns."""

from typing import Final

from mypy_extensions import i64

from rules.grid import EMPTY, EVERYWHERE, PLACES, WIDTH, holds, only

GUARD_STEPS: Final = 20
COOLDOWN_STEPS: Final = 5

_LEFT_EDGE: Final = 0b00001_00001_00001_00001_00001
_RIGHT_EDGE: Final = _LEFT_EDGE << (WIDTH - 1)


def _up(tiles: i64) -> i64:
    return tiles >> WIDTH


def _down(tiles: i64) -> i64:
    return (tiles << WIDTH) & EVERYWHERE


def _left(tiles: i64) -> i64:
    return (tiles & ~_LEFT_EDGE) >> 1


def _right(tiles: i64) -> i64:
    return (tiles & ~_RIGHT_EDGE) << 1


def neighbours(tiles: i64) -> i64:
    return _up(tiles) | _down(tiles) | _left(tiles) | _right(tiles)


class Board:
    """The tiles at one step of the clock. `own`, below, is either `blue` or `coral`."""

    def __init__(self, blue: i64, coral: i64) -> None:
        self.blue = blue
        self.coral = coral
        self.step: i64 = 0
        self.guarded: i64 = 0
        self.just_unguarded: i64 = 0
        # A ring: the tiles turned in a step wait in that step's slot until the clock comes round to it again.
        self._guards = [0] * GUARD_STEPS

    def tick(self) -> None:
        """Go on to the next step."""
        self.step += 1
        slot = self.step % GUARD_STEPS
        self.just_unguarded = self._guards[slot]
        if self.just_unguarded:
            self.guarded &= ~self.just_unguarded
            self._guards[slot] = 0

    def flippable(self, own: i64) -> i64:
        reach = neighbours(own) if own else EVERYWHERE
        return reach & ~own & ~self.guarded

    def pincered(self, own: i64, tile: i64) -> i64:
        """The unguarded rival tiles that lie between `tile` and one of the side's own."""
        new = only(tile)
        between = (
            _up(new) & _down(own)
            | _down(new) & _up(own)
            | _left(new) & _right(own)
            | _right(new) & _left(own)
        )
        return between & (self.blue | self.coral) & ~own & ~self.guarded

    def flip_to_blue(self, tile: i64) -> i64:
        """Make a legal flip, and give the tiles that turned."""
        turned = self._guard(only(tile) | self.pincered(self.blue, tile))
        self.blue |= turned
        self.coral &= ~turned
        return turned

    def flip_to_coral(self, tile: i64) -> None:
        turned = self._guard(only(tile) | self.pincered(self.coral, tile))
        self.coral |= turned
        self.blue &= ~turned

    def _guard(self, tiles: i64) -> i64:
        self.guarded |= tiles
        self._guards[self.step % GUARD_STEPS] |= tiles
        return tiles

    def guard_end_step(self, tile: i64) -> i64:
        """The first step at which a guarded tile can be flipped again."""
        step = self.step + 1
        while not holds(self._guards[step % GUARD_STEPS], tile):
            step += 1
        return step

    def text(self) -> str:
        return "".join([self._letter(tile) for tile in range(PLACES)])

    def _letter(self, tile: i64) -> str:
        if holds(self.blue, tile):
            return "B"
        return "C" if holds(self.coral, tile) else EMPTY
