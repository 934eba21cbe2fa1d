"""A page of any table, and how the one served differs from the one that the log gives."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from leaderboard.audit.visitor import Visitor

MAX_PAGE_BYTES = 512 * 1024


class Row(NamedTuple):
    rank: int
    player: str
    figures: Mapping[str, object]

    def __str__(self) -> str:
        return f"{self.player} ({_listed(self.figures)})"


class Page(NamedTuple):
    total: int | None
    """None where the table is not shown."""
    rows: Sequence[Row] = ()
    out_of_date: bool = False
    """The site says itself that it is still working the table out."""


NOT_SHOWN = Page(None)


class Table(Protocol):
    @property
    def title(self) -> str:
        """No other table's. A visitor can find the table by it."""

    @property
    def page_rows(self) -> int: ...

    async def served(self, visitor: Visitor, number: int) -> Page:
        """Pages count from 1."""

    def due(self, number: int) -> Page:
        """By the leaves that have been followed so far."""


def total_differences(served: Page, due: Page) -> list[str]:
    if served.total == due.total:
        return []
    if served.total is None:
        return ["is not served, and no review hides it"]
    if due.total is None:
        return ["is still served, though a review hides it"]
    return [f"counts {served.total:,} players, where the log gives {due.total:,}"]


def row_differences(served: Page, due: Page) -> list[str]:
    """The likely causes come first, and then the ranks, which any of those would shift."""
    if list(served.rows) == list(due.rows) or None in (served.total, due.total):
        return []
    return list(_row_differences(served.rows, due.rows)) or [
        "has its rows out of order, or one of them twice"
    ]


def _row_differences(served: Sequence[Row], due: Sequence[Row]) -> Iterator[str]:
    shown, owed = ({row.player: row for row in rows} for rows in (served, due))
    both = [(row, owed[row.player]) for row in served if row.player in owed]
    for row, right in both:
        if wrong := {name: value for name, value in row.figures.items() if right.figures[name] != value}:
            instead = _listed({name: right.figures[name] for name in wrong})
            yield f"shows {row.player} with {_listed(wrong)}, where the log gives {instead}"
    left_out = [(row.rank, f"leaves out {row} at rank {row.rank}") for row in due if row.player not in shown]
    added = [
        (row.rank, f"has {row} at rank {row.rank}, where the log does not put that player")
        for row in served
        if row.player not in owed
    ]
    if left_out or added:
        yield from (text for _, text in sorted(left_out + added))
        return
    for row, right in both:
        if row.rank != right.rank:
            yield f"puts {row.player} at rank {row.rank}, where the log gives rank {right.rank}"


def _listed(figures: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in figures.items() if value is not None)
