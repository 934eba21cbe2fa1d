"""Five rows of five places, numbered from the top left. A set of places is an integer, one bit for each.

Compiled, an `i64` is a machine word, and a larger number cannot become one or be compared with one. So a
number from a log stays an `int` until it has been checked against constants.
"""

from typing import Final

from mypy_extensions import i64

WIDTH: Final = 5
PLACES: Final = WIDTH * WIDTH
EVERYWHERE: Final = (1 << PLACES) - 1
NOWHERE: Final = -1
EMPTY: Final = "."


def only(place: i64) -> i64:
    """The set that holds one place."""
    return (1 << place) & EVERYWHERE


def holds(places: i64, place: i64) -> bool:
    return places & only(place) != 0


def count(places: i64) -> i64:
    # Adds neighbouring bits, then pairs, nibbles and bytes. Unlike `int.bit_count`, it compiles to plain C.
    places -= (places >> 1) & 0x55555555
    places = (places & 0x33333333) + ((places >> 2) & 0x33333333)
    places = (places + (places >> 4)) & 0x0F0F0F0F
    return (places * 0x01010101 >> 24) & 0xFF


def sole(places: i64) -> i64:
    """The place in a set of one."""
    return count(places - 1)


def members(places: i64) -> list[int]:
    return [place for place in range(PLACES) if holds(places, place)]


def rows(board: str) -> list[str]:
    return [board[start : start + WIDTH] for start in range(0, PLACES, WIDTH)]
