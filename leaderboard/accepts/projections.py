"""What a game's entries are counted into, such as its boards or its ladder. `counting.py` lists them all.

Each goes through the stored entries in order, and its position is stored with what it has counted. So an
entry counts once in each, and a projection that is new to a site begins with all that was accepted before it.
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


class Projection(Protocol):
    @property
    def game(self) -> str: ...

    @property
    def name(self) -> str:
        """Stored, and no other projection's."""

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        """Take the game's next entry, hidden or not."""


def count_some(db: Connection, projection: Projection) -> None:
    """Count the next few entries. The caller holds `entries.LOCK`."""
    if entry_ids := _uncounted(db, projection):
        for entry_id in entry_ids:
            [text] = entries.find_records(db, [entry_id])
            projection.count(db, entry_id, read_record(text))
        upsert(db, POSITIONS, {"name": projection.name, "last_entry": entry_ids[-1]})


async def count_all(database: Database, projections: Iterable[Projection]) -> None:
    def step(db: Connection, projection: Projection) -> None:
        lock(db, entries.LOCK)
        count_some(db, projection)

    for projection in projections:
        while await database.read(_uncounted, projection):
            await database.write(step, projection)


def any_behind(db: Connection, projections: Iterable[Projection]) -> bool:
    return any(_uncounted(db, projection) for projection in projections)


def _uncounted(db: Connection, projection: Projection) -> list[int]:
    return list(db.scalars(_UNCOUNTED, {"game": projection.game, "name": projection.name}))
