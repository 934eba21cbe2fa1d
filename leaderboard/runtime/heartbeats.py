"""The stored record of time: each process's last heartbeat, and the spans in which the site was down."""

from typing import NamedTuple

from sqlalchemy import Column, Table, delete, false, insert, select

from leaderboard.runtime.site_clock import Reading
from leaderboard.storage import Boolean, Connection, Integer, Text, table, upsert

KEEP_OUTAGES_MS = 8 * 24 * 3_600_000
"""Longer than any game's clock."""

HEARTBEATS = table(
    "heartbeats",
    Column("process", Text, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("site_ms", Integer, nullable=False),
    Column("steady_ms", Integer, nullable=False),
    Column("wall_ms", Integer, nullable=False),
    Column("boot", Text, nullable=False),
    Column("handed_over", Boolean, nullable=False, server_default=false()),
)
# The interruptions are the outages but for handovers.
OUTAGES, INTERRUPTIONS = (
    table(name, Column("from_ms", Integer, primary_key=True), Column("until_ms", Integer, nullable=False))
    for name in ("outages", "interruptions")
)


class Heartbeat(NamedTuple):
    number: int
    reading: Reading
    handed_over: bool = False
    """It is the last of a process that was told to stop, and that left another serving."""


class Span(NamedTuple):
    from_ms: int
    until_ms: int


def by_process(db: Connection) -> dict[str, Heartbeat]:
    rows = db.execute(select(HEARTBEATS))
    return {
        process: Heartbeat(number, Reading(*reading), handed_over)
        for process, number, *reading, handed_over in rows
    }


def save(db: Connection, process: str, beat: Heartbeat) -> None:
    row = {"process": process, "number": beat.number, "handed_over": beat.handed_over}
    upsert(db, HEARTBEATS, row | beat.reading._asdict())


def forget(db: Connection, process: str) -> None:
    db.execute(delete(HEARTBEATS).where(HEARTBEATS.c.process == process))


def add_outage(db: Connection, span: Span, *, handover: bool = False) -> None:
    _add_span(db, OUTAGES, span)
    if not handover:
        _add_span(db, INTERRUPTIONS, span)


def _add_span(db: Connection, spans: Table, span: Span) -> None:
    """Join it with those that it touches, so that stored spans never overlap."""
    touching = (spans.c.until_ms >= span.from_ms) & (spans.c.from_ms <= span.until_ms)
    starts, ends = zip(span, *db.execute(select(spans).where(touching)), strict=True)
    db.execute(delete(spans).where(touching | (spans.c.until_ms < span.from_ms - KEEP_OUTAGES_MS)))
    db.execute(insert(spans).values(from_ms=min(starts), until_ms=max(ends)))


def outages(db: Connection) -> tuple[list[Span], list[Span]]:
    """All of them, and the interruptions. The earliest come first."""
    every, interruptions = (
        [Span(*row) for row in db.execute(select(spans).order_by(spans.c.from_ms))]
        for spans in (OUTAGES, INTERRUPTIONS)
    )
    return every, interruptions
