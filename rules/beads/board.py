"""Where each side's beads stand, what they are worth, and where the last one moved has landed."""

from typing import Final

from mypy_extensions import i64

from rules.grid import EMPTY, NOWHERE, PLACES, count, holds, only

# Amber and slate. A capital is worth 2 points, and a small letter 1.
START: Final = """
    S S S S S
    s s s s s
    S S . A A
    a a a a a
    A A A A A
"""


_BITS_PER_COUNT: Final = 2
_COUNT_MASK: Final = (1 << _BITS_PER_COUNT) - 1


class Army:
    """One side's beads. It never changes, so a chain that fails halfway leaves nothing to undo."""

    def __init__(self, places: i64, doubles: i64, last_moved: i64 = NOWHERE, landings: i64 = 0) -> None:
        self.places = places
        self.doubles = doubles
        self._last_moved = last_moved
        # For each place, two bits that count the landings there of the bead now on `last_moved`.
        self._landings = landings

    def worth(self) -> i64:
        return count(self.places) + count(self.doubles)

    def landings(self, origin: i64, target: i64) -> i64:
        """How many landings on `target` count against the bead now on `origin`."""
        return self._landings_of(origin) >> (target * _BITS_PER_COUNT) & _COUNT_MASK

    def after_hop(self, origin: i64, target: i64) -> "Army":
        ends = only(origin) | only(target)
        doubles = self.doubles ^ ends if holds(self.doubles, origin) else self.doubles
        landings = self._landings_of(origin) + (1 << (target * _BITS_PER_COUNT))
        return Army(self.places ^ ends, doubles, target, landings)

    def without(self, place: i64) -> "Army":
        return Army(self.places & ~only(place), self.doubles & ~only(place), self._last_moved, self._landings)

    def _landings_of(self, origin: i64) -> i64:
        return self._landings if origin == self._last_moved else 0


def read_army(diagram: str, letter: str) -> Army:
    """The beads that a drawn board shows as `letter`, small or capital."""
    board = "".join(diagram.split())
    singles = sum(only(place) for place in range(PLACES) if board[place] == letter)
    doubles = sum(only(place) for place in range(PLACES) if board[place] == letter.upper())
    return Army(singles | doubles, doubles)


AMBER_START: Final = read_army(START, "a")
SLATE_START: Final = read_army(START, "s")


def board_text(amber: Army, slate: Army) -> str:
    return "".join([_letter(amber, slate, place) for place in range(PLACES)])


def _letter(amber: Army, slate: Army, place: i64) -> str:
    if holds(amber.places, place):
        return "A" if holds(amber.doubles, place) else "a"
    if holds(slate.places, place):
        return "S" if holds(slate.doubles, place) else "s"
    return EMPTY
