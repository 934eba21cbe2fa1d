"""Which rows of a board or a ladder are asked for."""

from collections.abc import Mapping
from typing import NamedTuple

from leaderboard.boards.ranking import Ranking, Standing
from leaderboard.identity.players import read_player
from leaderboard.web.bodies import read_number
from leaderboard.web.problems import Problem

PAGE_ROWS = 20
MAX_PAGE_ROWS = 100
MAX_PAGE = 999_999_999
MAX_PLAYERS = 101
"""A player and 100 friends."""


class Selected(NamedTuple):
    total: int
    rows: list[tuple[int, Standing]]
    """Each with its rank on the whole board."""
    rank: int | None = None


class Selection(NamedTuple):
    size: int = PAGE_ROWS
    page: int = 1
    around: str | None = None
    """This wallet is near the middle of the page. Where it has no rank, the page is the first."""
    players: frozenset[str] | None = None
    """Only these are shown and counted."""

    @classmethod
    def read(cls, query: Mapping[str, str], size: int = PAGE_ROWS) -> "Selection":
        if "page" in query and "around" in query:
            raise Problem(400, "A board takes either `page` or `around`.")
        return cls(
            read_number(query, "size", default=size, most=MAX_PAGE_ROWS),
            read_page(query),
            read_player(query["around"]) if "around" in query else None,
            _read_players(query["players"]) if "players" in query else None,
        )

    def of(self, ranks: Ranking) -> Selected:
        rank = ranks.rank(self.around) if self.around else None
        if self.players is None:
            total = ranks.size()
            return Selected(total, ranks.page(self._first(rank, total), self.size), rank)
        standings = ranks.among(self.players)
        position = next((at for at, each in enumerate(standings, 1) if each.wallet == self.around), None)
        shown = standings[self._first(position, len(standings)) - 1 :][: self.size]
        return Selected(len(standings), [(ranks.rank_of(each), each) for each in shown], rank)

    def _first(self, position: int | None, total: int) -> int:
        if self.around is None:
            return (self.page - 1) * self.size + 1
        return max(min((position or 1) - self.size // 2, total - self.size + 1), 1)


def read_page(query: Mapping[str, str]) -> int:
    return read_number(query, "page", default=1, most=MAX_PAGE)


def _read_players(typed: str) -> frozenset[str]:
    names = [name for name in typed.split(",") if name.strip()]
    if len(names) > MAX_PLAYERS:
        raise Problem(400, f"`players` lists at most {MAX_PLAYERS} players, separated by commas.")
    return frozenset(map(read_player, names))
