"""A board is data: a game, a setup, an order and a period."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from msgspec import Struct

from leaderboard.boards.ranking import ordered

Best = Literal["high", "low"]
TieBreaks = tuple[tuple[str, Best], ...]
Period = Literal["all", "week", "day"]
PERIODS: tuple[Period, ...] = ("all", "week", "day")

_WORST = 2**53
_EPOCH = datetime.fromtimestamp(0, UTC)
_FORMATS = {"all": "all", "week": "%G-W%V", "day": "%Y-%m-%d"}


class Board(Struct, frozen=True):
    game: str
    setup: str
    """What its rounds have in common, such as a level."""
    best: Best = "high"
    period: str = "all"
    """Or one like `2026-W52` or `2026-12-25`."""
    reviewed: bool = False
    """It ranks only the entries that a review has approved."""
    tie_breaks: TieBreaks = ()
    """The stats that decide between equal scores. `rules_hash` covers them, so they never change."""
    sums: bool = False
    """Whether it is an overall table, whose places are those of other boards added up."""

    @property
    def name(self) -> str:
        """What it is stored under."""
        name = f"{self.game} {self.best} {self.period} {self.setup}"
        return reviewed_name(name) if self.reviewed else name

    def place(self, score: int, stats: Mapping[str, int] | None, accepted_at_ms: int, entry_id: int) -> bytes:
        """Bytes that sort as the board does: by the score, by each tie-break, and then the earlier first."""
        # Only a round under other rules than the site's can lack a stat.
        ties = [
            signed(stats[name], best) if stats and name in stats else _WORST for name, best in self.tie_breaks
        ]
        return b"".join(map(ordered, [signed(score, self.best), *ties, accepted_at_ms, entry_id]))


def signed(number: int, best: Best) -> int:
    """So that the least is the best. It is its own inverse."""
    return -number if best == "high" else number


def reviewed_name(name: str) -> str:
    return f"reviewed {name}"


def period_at(period: Period, at_ms: int) -> str:
    """The week or day, in UTC, that holds a moment."""
    return (_EPOCH + timedelta(milliseconds=at_ms)).strftime(_FORMATS[period])


def read_period(typed: str, now_ms: int) -> str:
    """Read `all`, `day`, `week`, or a period like `2026-12-25` or `2026-W52`. Raises `ValueError`."""
    for kind in PERIODS:
        if typed.strip().lower() == kind:
            return period_at(kind, now_ms)
    period = typed.strip().upper()
    if re.fullmatch(r"[1-8]\d{3}-(W\d\d|\d\d-\d\d)", period, re.ASCII):
        with suppress(ValueError):
            date.fromisoformat(period)
            return period
    raise ValueError("A period is `all`, `day`, `week`, or one like 2026-12-25 or 2026-W52.")


def neighbours(period: str, now_ms: int) -> tuple[str | None, str | None]:
    """The period before this one, and the one after it if that has begun."""
    if period == "all":
        return None, None
    kind: Period = "week" if "W" in period else "day"
    start, length = date.fromisoformat(period), timedelta(days=7 if kind == "week" else 1)
    earlier, later = (day.strftime(_FORMATS[kind]) for day in (start - length, start + length))
    return earlier, later if later <= period_at(kind, now_ms) else None
