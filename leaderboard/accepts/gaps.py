"""Stretches of the verifier's feed that this site never read. Their accepts are on no board."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct, structs
from sqlalchemy import Column, insert, select

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.records import LAST_MS
from leaderboard.storage import Connection, Integer, serial_id, table

RECENT_MS = 7 * 86_400_000
"""How long a gap shows in `/readyz` and the metrics."""
MOST_LISTED = 100

GAPS = table(
    "feed_gaps",
    serial_id(),
    Column("missed", Integer),
    Column("since", Integer),
    Column("found_at", Integer, nullable=False),
)

_Time = Annotated[int, Meta(ge=0, le=LAST_MS)]


class Gap(Struct):
    missed: Annotated[int, Meta(ge=1)] | None
    """How many records the verifier had trimmed. None where it cannot tell, as after a loss."""
    since: _Time | None
    """When the last entry before the gap was accepted."""
    found_at: _Time

    def is_recent(self, now_ms: int) -> bool:
        return now_ms < self.found_at + RECENT_MS

    def __str__(self) -> str:
        span = f"between {_time(self.since)} and" if self.since else "before"
        span += f" {_time(self.found_at)}"
        if self.missed:
            return (
                f"The site missed accepts {span}: at least {self.missed:,}, which the verifier had trimmed."
            )
        return f"The site may have missed accepts {span}: the verifier no longer had its place in the feed."


def after_last_entry(db: Connection, missed: int | None, now_ms: int) -> Gap:
    return Gap(
        missed, db.scalar(select(ENTRIES.c.accepted_at).order_by(ENTRIES.c.id.desc()).limit(1)), now_ms
    )


def add(db: Connection, gap: Gap) -> None:
    db.execute(insert(GAPS).values(structs.asdict(gap)))


def latest(db: Connection) -> list[Gap]:
    newest_first = select(GAPS.c.missed, GAPS.c.since, GAPS.c.found_at).order_by(GAPS.c.id.desc())
    return [Gap(*row) for row in db.execute(newest_first.limit(MOST_LISTED))]


def _time(at_ms: int) -> str:
    return f"{datetime.fromtimestamp(at_ms // 1000, UTC):%Y-%m-%d %H:%M} UTC"
