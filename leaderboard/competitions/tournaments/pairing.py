"""One game of a tournament, as the pairing and the standings see it. Nothing here does I/O."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

CONTEXT_PREFIX = "tournament:"
WIN = 2
"""Points are counted in halves, so that a draw is a whole number."""

Format = Literal["swiss", "knockout"]
Result = Literal["first", "second", "draw", "neither"]
"""Who won."""


class Pairing(Struct, frozen=True):
    round: int
    board: int
    first: str
    """Holds the ticket, and moves first in a game of turns."""
    second: str | None
    """None for a bye, which `first` wins."""
    game: int = 1
    """A knockout plays a draw again, on the same board."""
    result: Result | None = None
    walkover: bool = False
    hidden: bool = False
    """A review has hidden this very match, so it counts for neither player."""

    @property
    def players(self) -> tuple[str, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def winner(self) -> str | None:
        return self.first if self.result == "first" else self.second if self.result == "second" else None

    def halves(self, player: str) -> int:
        return WIN // 2 if self.result == "draw" else WIN if self.winner == player else 0

    def context(self, tournament_id: str) -> str:
        """What ties a ticket, and so an accept, to this pairing."""
        return f"{CONTEXT_PREFIX}{tournament_id}:{self.round}:{self.board}:{self.game}"


def bye(round: int, board: int, player: str) -> Pairing:
    return Pairing(round, board, player, None, result="first")


def result_of(outcome_result: str) -> Result:
    """From the `result` of an `Outcome`, which is the ticket holder's."""
    return "first" if outcome_result == "win" else "second" if outcome_result == "loss" else "draw"


def halves_by_player(pairings: Iterable[Pairing]) -> Counter[str]:
    halves: Counter[str] = Counter()
    for pairing in pairings:
        halves.update({player: pairing.halves(player) for player in pairing.players})
    return halves


def walkover_winners(pairings: Iterable[Pairing]) -> set[str]:
    return {each.winner for each in pairings if each.walkover and each.winner}


class FirstMoves:
    """Who is owed the first move, by the games that were played."""

    def __init__(self, pairings: Iterable[Pairing]) -> None:
        self.surplus: Counter[str] = Counter()
        """How many more games each has played first than second."""
        self._last_two: dict[str, tuple[int, int]] = {}
        """Each one's sides, the latest last: 1 for first, -1 for second and 0 for no game."""
        for each in sorted(pairings, key=lambda each: (each.round, each.game)):
            self.add(each)

    def add(self, pairing: Pairing) -> None:
        if pairing.second is not None and not pairing.walkover:
            for player, side in ((pairing.first, 1), (pairing.second, -1)):
                self.surplus[player] += side
                self._last_two[player] = self._last(player), side

    def run(self, player: str) -> int:
        """1 after two games running as the first player, -1 after two as the second, and else 0."""
        before, last = self._last_two.get(player, (0, 0))
        return last if before == last else 0

    def pair(self, round: int, board: int, higher: str, lower: str) -> Pairing:
        """Where neither is owed it, the higher player moves first on every other board."""
        players = (higher, lower) if (round + board) % 2 == 0 else (lower, higher)
        first, second = sorted(
            players, key=lambda each: (self.run(each), self.surplus[each], self._last(each))
        )
        return Pairing(round, board, first, second)

    def _last(self, player: str) -> int:
        return self._last_two.get(player, (0, 0))[1]
