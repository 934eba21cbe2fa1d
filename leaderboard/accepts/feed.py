"""The one way onto a board: the verifier's feed of accepts.

The cursor is stored only with or after the entries before it, and a ticket is stored once. So a kill at any
point loses nothing, and any number of processes may read the feed at once.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from http import HTTPStatus

from aiohttp import web
from sqlalchemy import Column, delete, select, update

from leaderboard.accepts import audiences, entries, gaps
from leaderboard.accepts.gaps import Gap
from leaderboard.accepts.projections import ENTRIES_A_WRITE, Projection, count_all, count_some
from leaderboard.accepts.records import Record, Unreadable, read_record
from leaderboard.runtime.clock import Clock, wall_clock
from leaderboard.storage import (
    Blob,
    Connection,
    Database,
    StorageError,
    Text,
    insert_new,
    lock,
    table,
)
from verifier.client import CursorGone, FeedPage, RequestRefused, VerifierAway, VerifierClient

PAGE_RECORDS = 500
POLL_S = 1
"""Short enough for a checkpoint to cover any host's accept within two seconds."""
PLAYER_PATIENCE_S = 3

# One row. The audience is the verifier's, as it was when the feed was last read to its end.
POSITION = table("feed", Column("cursor", Text), Column("audience", Text))
UNREADABLE = table(
    "unreadable_records", Column("digest", Blob, primary_key=True), Column("record", Blob, nullable=False)
)

log = logging.getLogger(__name__)


class Feed:
    def __init__(
        self,
        verifier: VerifierClient,
        database: Database,
        projections: Sequence[Projection],
        clock: Clock = wall_clock,
    ) -> None:
        self.failing = False
        """Whether this process follows the feed, and its last try failed."""
        self._clock = clock
        self._verifier = verifier
        self._database = database
        self._projections = projections
        self._reading = asyncio.Lock()
        self._reads_begun = 0
        self._last_read_finished = 0
        self._site_names: set[str] = set()

    async def catch_up(self) -> None:
        """Count every round accepted so far. If that fails or takes long, `follow` finishes the job."""
        with suppress(TimeoutError, VerifierAway, RequestRefused, StorageError):
            async with asyncio.timeout(PLAYER_PATIENCE_S):
                await self.read_to_the_end()

    async def follow(self) -> None:
        """Keep up with the feed, in one process of the site at a time."""
        await self._database.leases.run("feed", self._follow_with_the_lease)

    async def _follow_with_the_lease(self) -> None:
        try:
            await self._poll()
        finally:
            self.failing = False

    async def _poll(self) -> None:
        retried = False
        while True:
            try:
                await self.count_what_is_stored()
                await self.read_to_the_end()
                if not retried:
                    await self._retry_unreadable()
                    retried = True
            except (VerifierAway, RequestRefused, StorageError) as error:
                if not self.failing:
                    log.warning("Cannot catch up from the verifier, and will keep trying: %r", error)
                self.failing = True
            else:
                if self.failing:
                    log.info("Caught up from the verifier.")
                self.failing = False
            await asyncio.sleep(POLL_S)

    async def count_what_is_stored(self) -> None:
        """Bring up any projection that is behind the entries, as a new one is."""
        await count_all(self._database, self._projections)

    async def read_to_the_end(self) -> None:
        """Store and count every accept so far, or raise."""
        begun_before = self._reads_begun
        async with self._reading:
            # A read that began while this one waited has seen all that this one would.
            if self._last_read_finished > begun_before:
                return
            self._reads_begun += 1
            await self._read_pages()
            self._last_read_finished = self._reads_begun

    async def _read_pages(self) -> None:
        cursor, stored_audience, reader = await self._database.read(_position)
        audience = stored_audience
        while True:
            page, gap = await self._page_after(cursor, reader)
            texts = [each.record for each in page.rounds] + [each.record for each in page.unreadable]
            records, unreadable = _read_all(texts)
            if any(record.audience not in (audience, *self._site_names) for record in records):
                audience = await self._ask_for_audiences()
            # What the verifier accepted just before it was given another audience is still ours.
            records = _for_us(records, stored_audience, audience, *self._site_names)
            while len(records) > ENTRIES_A_WRITE:
                await self._database.write(self._store, records[:ENTRIES_A_WRITE])
                del records[:ENTRIES_A_WRITE]
            if texts or page.cursor != cursor:
                moved = await self._database.write(
                    self._finish_page, records, unreadable, cursor, page.cursor, gap
                )
                if gap and moved:
                    log.log(logging.ERROR if gap.missed else logging.WARNING, "%s", gap)
            if not texts:
                break
            cursor = page.cursor
        if audience != stored_audience:
            await self._database.write(lambda db: db.execute(update(POSITION).values(audience=audience)))

    async def _ask_for_audiences(self) -> str:
        """Give the verifier's own. The site's names are read again too, as another process may add one."""
        self._site_names = await self._database.read(audiences.all_names)
        return await self._verifier.own_audience()

    async def _page_after(self, cursor: str | None, reader: str) -> tuple[FeedPage, Gap | None]:
        """Where the feed no longer has the cursor's place, start again at the oldest record."""
        try:
            return await self._verifier.accepted(cursor, PAGE_RECORDS, reader=reader), None
        except RequestRefused as refusal:
            # A cursor from another kind of ledger is a 400.
            if cursor is None or refusal.status not in (HTTPStatus.GONE, HTTPStatus.BAD_REQUEST):
                raise
            missed = refusal.missed if isinstance(refusal, CursorGone) else None
        gap = await self._database.read(gaps.after_last_entry, missed, self._clock())
        return await self._verifier.accepted(None, PAGE_RECORDS, reader=reader), gap

    def _store(self, db: Connection, records: Sequence[Record]) -> None:
        lock(db, entries.LOCK)
        for record in records:
            entries.add(db, record)
        games = {record.verdict.game for record in records}
        for projection in self._projections:
            if projection.game in games:
                count_some(db, projection)

    def _finish_page(
        self,
        db: Connection,
        records: Sequence[Record],
        unreadable: list[bytes],
        old: str | None,
        new: str,
        gap: Gap | None,
    ) -> bool:
        """Tell whether this moved the cursor. Of the processes that met one gap, only that one records it."""
        self._store(db, records)
        for text in unreadable:
            insert_new(db, UNREADABLE, {"digest": sha256(text).digest(), "record": text})
        move = update(POSITION).where(POSITION.c.cursor.is_not_distinct_from(old)).values(cursor=new)
        moved = db.execute(move).rowcount == 1
        if gap and moved:
            gaps.add(db, gap)
        return moved

    async def _retry_unreadable(self) -> None:
        """This release may read what an earlier one could not."""

        def take(db: Connection, records: Sequence[Record], digest: bytes) -> None:
            self._store(db, records)
            db.execute(delete(UNREADABLE).where(UNREADABLE.c.digest == digest))

        digest = b""
        while kept := await self._database.read(_unreadable_after, digest):
            digest, text = kept
            with suppress(Unreadable):
                record = read_record(text)
                audience = await self._ask_for_audiences()
                await self._database.write(take, _for_us([record], audience, *self._site_names), digest)


def _position(db: Connection) -> tuple[str | None, str | None, str]:
    """The cursor, the verifier's audience, and the name under which the feed waits for this site."""
    cursor, audience = db.execute(select(POSITION)).one()
    return cursor, audience, audiences.lasting_name(db)


def _unreadable_after(db: Connection, digest: bytes) -> tuple[bytes, bytes] | None:
    later = select(UNREADABLE).where(UNREADABLE.c.digest > digest).order_by(UNREADABLE.c.digest)
    row = db.execute(later.limit(1)).first()
    return (row.digest, row.record) if row else None


def _read_all(texts: Sequence[bytes]) -> tuple[list[Record], list[bytes]]:
    records, unreadable = [], []
    for text in texts:
        try:
            records.append(read_record(text))
        except Unreadable as error:
            log.error("A record of the feed cannot be read. It is kept for a later release: %r", str(error))
            unreadable.append(text)
    return records, unreadable


def _for_us(records: Sequence[Record], *ours: str | None) -> list[Record]:
    """Verifiers of several sites can share a ledger, and a player signs for one site alone."""
    if others := {record.audience for record in records}.difference(ours):
        log.warning("Refused accepts that were signed for another audience: %r", sorted(others))
    return [record for record in records if record.audience in ours]


FEED = web.AppKey("feed", Feed)
