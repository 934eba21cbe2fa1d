"""Works a ladder out again beside live play.

The new edition is written in many short writes, and shown by the last. Until then the old one goes on taking
matches. A rebuild that is cut short leaves the ladder marked as out of date, and a serving process redoes it.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import Table, delete, select, tuple_, update

from leaderboard.accepts import entries
from leaderboard.accepts.projections import ENTRIES_A_WRITE
from leaderboard.boards.ranking import SPANS, STANDINGS, Ranking
from leaderboard.ratings.ladder import (
    HISTORY,
    LADDERS,
    RATINGS,
    Ladder,
    Match,
    add_matches,
    is_ranked,
    rate,
    standing_of,
)
from leaderboard.ratings.skill import Skill
from leaderboard.storage import Connection, Database, StorageError, insert_many, lock

ROWS_A_WRITE = 2000
STALLED_S = 10

T = TypeVar("T")

log = logging.getLogger(__name__)


class Superseded(Exception):
    """A later review or rebuild has called for another edition, which will cover all that this one would."""


async def rebuild(database: Database, ladder: Ladder) -> int:
    """Rate every visible match again, and give how many there are."""

    def begin(db: Connection) -> int:
        lock(db, entries.LOCK)
        return ladder.outdate(db)

    return await _Rebuild(database, ladder, await database.write(begin)).run()


def outdated(db: Connection) -> dict[str, tuple[int, int]]:
    """The games whose ladders wait for a rebuild, each with how far it has come."""
    rows = db.execute(select(LADDERS).where(LADDERS.c.shown != LADDERS.c.latest))
    return {row.game: (row.latest, row.steps) for row in rows}


async def redo_stalled(database: Database) -> None:
    """Take over each rebuild that has stopped moving, such as that of a command that was killed."""
    before: dict[str, tuple[int, int]] = {}
    while True:
        with suppress(StorageError, Superseded):
            now = await database.read(outdated)
            for game, _ in now.items() & before.items():
                log.info("Rebuilding the ladder of %s.", game)
                await rebuild(database, Ladder(game))
            before = now
        await asyncio.sleep(STALLED_S)


class _Rebuild:
    def __init__(self, database: Database, ladder: Ladder, number: int) -> None:
        self._database = database
        self._ladder = ladder
        self._number = number
        self._edition = ladder.edition(number)
        self._ours = (LADDERS.c.game == ladder.game) & (LADDERS.c.latest == number)
        self._last_entry = 0
        self._rated = 0
        self._free_until = 0.0

    async def run(self) -> int:
        await self._write_ratings(*await self._write_history())
        while late := await self._write(self._add_late_matches_or_show):
            self._note(late)
        await self._discard_earlier_editions()
        return self._rated

    async def _write_history(self) -> tuple[dict[str, Skill], dict[str, int]]:
        """Gives each wallet's skill and its last match."""
        skills: dict[str, Skill] = {}
        last_entries: dict[str, int] = {}
        count = ROWS_A_WRITE // 2
        while True:
            matches = await self._database.read(self._ladder.matches_after, self._last_entry, count)
            changes = await asyncio.to_thread(rate, skills, matches)
            await self._write(insert_many, HISTORY, [(self._edition, *change) for change in changes])
            last_entries |= {change.wallet: change.entry for change in changes}
            self._note(matches)
            if len(matches) < count:
                return skills, last_entries

    async def _write_ratings(self, skills: dict[str, Skill], last_entries: dict[str, int]) -> None:
        for wallets in _parts(await asyncio.to_thread(sorted, skills)):
            await self._write(
                insert_many, RATINGS, [(self._edition, each, *skills[each]) for each in wallets]
            )
        unsorted = (
            standing_of(each, skill.rating, last_entries[each])
            for each, skill in skills.items()
            if is_ranked(each, skill)
        )
        standings = await asyncio.to_thread(sorted, unsorted)
        for part in _parts(standings):
            await self._write(lambda db, part: Ranking(db, self._edition).load(part), part)
        places = [standing.place for standing in standings]
        await self._write(lambda db: Ranking(db, self._edition).index(places))

    def _add_late_matches_or_show(self, db: Connection) -> Sequence[Match]:
        matches = self._ladder.matches_after(db, self._last_entry, ENTRIES_A_WRITE)
        if matches:
            add_matches(db, self._edition, matches)
        else:
            db.execute(update(LADDERS).where(self._ours).values(shown=self._number))
        return matches

    async def _discard_earlier_editions(self) -> None:
        for table in (HISTORY, RATINGS, STANDINGS, SPANS):
            while await self._paced(self._delete_some, table):
                pass

    def _delete_some(self, db: Connection, table: Table) -> bool:
        edition, *rest = key = table.primary_key.columns
        earlier = (edition >= self._ladder.edition(0), edition < self._edition)
        if first := db.scalar(select(edition).where(*earlier).order_by(edition).limit(1)):
            some = select(*rest).where(edition == first).order_by(*key).limit(ROWS_A_WRITE)
            for last in db.execute(some).all()[-1:]:
                db.execute(delete(table).where(edition == first, tuple_(*rest) <= tuple(last)))
        return first is not None

    def _note(self, matches: Sequence[Match]) -> None:
        self._rated += sum(match.rated for match in matches)
        self._last_entry = matches[-1].entry if matches else self._last_entry

    async def _write(self, change: Callable[..., T], *arguments: object) -> T:
        def if_still_wanted(db: Connection) -> T:
            lock(db, entries.LOCK)
            if not db.execute(update(LADDERS).where(self._ours).values(steps=LADDERS.c.steps + 1)).rowcount:
                raise Superseded
            return change(db, *arguments)

        return await self._paced(if_still_wanted)

    async def _paced(self, change: Callable[..., T], *arguments: object) -> T:
        """Leave the database free for as long as a write had it, since SQLite keeps no queue for its lock."""
        await asyncio.sleep(self._free_until - time.monotonic())
        began = time.monotonic()
        result = await self._database.write(change, *arguments)
        ended = time.monotonic()
        self._free_until = ended + (ended - began)
        return result


def _parts(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    return (rows[start : start + ROWS_A_WRITE] for start in range(0, len(rows), ROWS_A_WRITE))
