"""The lines of the board. Its 25 points are called places here, since a bead's worth is in points too."""

from typing import Final

from rules.grid import PLACES, WIDTH, only

_STRAIGHT: Final = ((-1, 0), (0, -1), (0, 1), (1, 0))
_DIAGONAL: Final = ((-1, -1), (-1, 1), (1, -1), (1, 1))


def along_lines(place: int, distance: int) -> int:
    row, column = divmod(place, WIDTH)
    directions = [*_STRAIGHT, *_DIAGONAL] if (row + column) % 2 == 0 else [*_STRAIGHT]
    ends = [(row + down * distance, column + right * distance) for down, right in directions]
    return sum(only(y * WIDTH + x) for y, x in ends if 0 <= y < WIDTH and 0 <= x < WIDTH)


SLIDES: Final = [along_lines(place, 1) for place in range(PLACES)]
"""For each place, the set of places one step away along a line."""
JUMPS: Final = [along_lines(place, 2) for place in range(PLACES)]
"""For each place, the set of places two steps away along a line."""

_PICTURE: Final = r"""
{}-{}-{}-{}-{}
|\|/|\|/|
{}-{}-{}-{}-{}
|/|\|/|\|
{}-{}-{}-{}-{}
|\|/|\|/|
{}-{}-{}-{}-{}
|/|\|/|\|
{}-{}-{}-{}-{}
"""


def draw(board: str) -> str:
    return _PICTURE.strip().format(*board)
