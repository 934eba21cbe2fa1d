"""The places where a game's entries count, such as its boards or its ladder.

Each goes through the stored entries in order, and its position is stored with what it has counted. So an
entry counts once in each, and a tally that is new to a site begins with all that was accepted before it.
"""

from collections.abc import Iterable
from typing import Protocol

from sqlalchemy import Column, bindparam, func, select

from leaderboard.accepts import entries
from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.records import Record, read_record
from leaderboard.storage import Connection, Database, Integer, Text, lock, table, upsert

ENTRIES_A_WRITE = 10
"""Few, since on SQLite a live move waits for the write before it."""

POSITIONS = table(
    "tallies",
    Column("name", Text, primary_key=True),
    Column("last_entry", Integer, nullable=False),
    clustered=True,
)

_POSITION = select(POSITIONS.c.last_entry).where(POSITIONS.c.name == bindparam("name")).scalar_subquery()
_UNCOUNTED = (
    select(ENTRIES.c.id)
    .where(ENTRIES.c.game == bindparam("game"), ENTRIES.c.id > func.coalesce(_POSITION, 0))
    .order_by(ENTRIES.c.id)
    .limit(ENTRIES_A_WRITE)
)


class Tally(Protocol):
    @property
    def game(self) -> str: ...

    @property
    def name(self) -> str:
        """Stored, and no other tally's."""

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        """Take the game's next entry, hidden or not."""


def count_some(db: Connection, tally: Tally) -> None:
    """Count the next few entries. The caller holds `entries.LOCK`."""
    if entry_ids := _uncounted(db, tally):
        for entry_id in entry_ids:
            [text] = entries.find_records(db, [entry_id])
            tally.count(db, entry_id, read_record(text))
        upsert(db, POSITIONS, {"name": tally.name, "last_entry": entry_ids[-1]})


async def count_all(database: Database, tallies: Iterable[Tally]) -> None:
    def step(db: Connection, tally: Tally) -> None:
        lock(db, entries.LOCK)
        count_some(db, tally)

    for tally in tallies:
        while await database.read(_uncounted, tally):
            await database.write(step, tally)


def any_behind(db: Connection, tallies: Iterable[Tally]) -> bool:
    return any(_uncounted(db, tally) for tally in tallies)


def _uncounted(db: Connection, tally: Tally) -> list[int]:
    return list(db.scalars(_UNCOUNTED, {"game": tally.game, "name": tally.name}))
