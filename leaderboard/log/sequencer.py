"""Grows the tree as the site runs, and never signs against a checkpoint that this process knows.

A failover can take the database back to before a checkpoint that the world has seen. So each process
remembers those that it signed, served or heard of. If the database lacks one, a new log begins.
So it does where the `Witness` shows that a data folder is a copy.
"""

import asyncio
import logging
from contextlib import suppress

from leaderboard.log import notes, restoring, tree
from leaderboard.log.notes import Checkpoint
from leaderboard.log.witness import Witness
from leaderboard.runtime.clock import Clock
from leaderboard.storage import Connection, Database, StorageError, lock, publish

POLL_S = 1
CHANNEL = "checkpoints"
MOST_UNCHECKED = 16

log = logging.getLogger(__name__)


class Sequencer:
    """Keeps the queue short, and empties it before a checkpoint is served."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock
        self._growing = asyncio.Lock()
        self._known: set[Checkpoint] = set()
        """One is forgotten only for a later one that was seen to hold it."""
        self._witness = Witness(database)
        self._witnessed_size: int | None = None
        """None until the witness's doubts are settled."""
        self._check_is_due = asyncio.Event()
        database.subscribe(CHANNEL, self.remember, on_gap=self._check_is_due.set)

    def remember(self, note: str) -> None:
        """Call this with every checkpoint that is served."""
        self._known.add(notes.read_checkpoint(note))
        if len(self._known) > MOST_UNCHECKED:
            self._check_is_due.set()

    async def catch_up(self) -> None:
        """Where nothing can be written, the last checkpoint is still true."""
        async with self._growing:
            with suppress(StorageError):
                known = list(self._known)
                note, more = await self._database.read(self._look, known)
                if not more:
                    self._replace(known, note)
                while more:
                    known = list(self._known)
                    note, more, about_a_loss = await self._database.write(self._grow, known)
                    self._replace(known, note)
                    if about_a_loss:
                        log.error("The database has lost commits, or is a copy. %s", about_a_loss)

    async def keep_up(self) -> None:
        await self._database.leases.run("sequencer", self._poll)

    async def keep_checking(self) -> None:
        """In every process, since any may be the only one left that knows what a failover lost."""
        while True:
            await self._check_is_due.wait()
            self._check_is_due.clear()
            await self.catch_up()

    async def _poll(self) -> None:
        while True:
            await self.catch_up()
            await asyncio.sleep(POLL_S)

    def _replace(self, checked: list[Checkpoint], note: str) -> None:
        self._known.difference_update(checked)
        self.remember(note)
        if (size := notes.read_checkpoint(note).size) != self._witnessed_size:
            self._witness.advance(size)
            self._witnessed_size = size

    def _look(self, db: Connection, known: list[Checkpoint]) -> tuple[str, bool]:
        """The stored checkpoint, and whether a write is due."""
        return tree.signed_checkpoint(db), tree.is_behind(db) or self._doubt(db, known) is not None

    def _doubt(self, db: Connection, known: list[Checkpoint]) -> str | None:
        if self._witnessed_size is None and self._witness.doubts(tree.checkpoint(db).size):
            return restoring.COPIED
        return restoring.LOST if restoring.was_rolled_back(db, known) else None

    def _grow(self, db: Connection, known: list[Checkpoint]) -> tuple[str, bool, str | None]:
        lock(db, "log")
        doubt = self._doubt(db, known)
        about_a_loss = doubt and restoring.begin_anew(db, doubt, self._clock())
        more = tree.grow(db)
        publish(db, CHANNEL, note := tree.signed_checkpoint(db))
        return note, more, about_a_loss
