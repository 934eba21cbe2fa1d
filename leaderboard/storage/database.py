"""What both databases offer: transactions off the event loop, messages and leases."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, asynccontextmanager
from time import monotonic
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Connection, select

from leaderboard.storage.errors import DatabaseAway, StorageError
from leaderboard.storage.leases import Leases
from leaderboard.storage.pubsub import Subscribers, publish
from leaderboard.storage.schema import VERSIONS, Schema

TIMEOUT_S = 10
READERS = 4
CLEAN_UP_ROWS = 200
REPEAT_WARNINGS_S = 60

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[[Connection], T]
CleanUp = Callable[[Connection, int], bool]
"""Deletes about that many rows, and says whether there may be more."""

log = logging.getLogger(__name__)


class Database(ABC):
    """Runs a function of a connection as one transaction, in a thread. Its failures are `StorageError`s."""

    shared: bool
    """Other processes may be serving it too."""

    def __init__(self, name: str, leases: Leases) -> None:
        self.name = name
        """What a message calls it. It holds no password."""
        self.leases = leases
        self.on_write_failure: list[Callable[[], None]] = []
        self._subscribers = Subscribers()
        self._warned_at_s: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a query on one snapshot."""
        return await self._in_time(self._read(lambda db: query(db, *args, **kwargs)))

    async def write(
        self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Make a change, all or nothing, and return once it is on disk.

        PostgreSQL runs several at once, and may run one again. So a change touches nothing but the
        database, and either takes a `lock` or checks in its UPDATE that what it read still holds.
        """
        try:
            return await self._in_time(self._write(lambda db: change(db, *args, **kwargs)))
        except StorageError as error:
            self._warn(change, error)
            for callback in self.on_write_failure:
                callback()
            raise

    async def clean_up(self, delete_some: CleanUp) -> None:
        """Delete in short writes, so that others get their turn. SQLite also gives the space back."""
        while await self.write(delete_some, CLEAN_UP_ROWS):
            pass

    def migrate(self, schema: Schema) -> None:
        """Make the tables or bring them up to date, and catch up from wherever the last try stopped."""
        self._take_steps(schema)
        more = True
        while more:
            with self.transaction(write=True) as db:
                more = schema.catch_up(db)

    async def check(self) -> None:
        """Raise `StorageError` unless the database answers."""
        await self.read(lambda db: db.scalar(select(VERSIONS.c.version).limit(1)))

    async def publish(self, channel: str, text: str) -> None:
        await self.write(publish, channel, text)

    def subscribe(
        self, channel: str, on_message: Callable[[str], object], on_gap: Callable[[], object]
    ) -> Callable[[], None]:
        """Hear a channel until the result is called. After `on_gap`, read afresh: messages were missed."""
        return self._subscribers.add(channel, on_message, on_gap)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        """Messages and leases work within this."""
        yield

    @abstractmethod
    def exists(self) -> bool:
        """Whether a leaderboard has ever kept its tables here."""

    @abstractmethod
    def claim(self) -> None:
        """Begin to serve. Raises where only one process may, and another does."""

    @abstractmethod
    def transaction(self, *, write: bool) -> AbstractContextManager[Connection]:
        """A transaction in this thread and with no time limit, for a command."""

    @abstractmethod
    def exclusive(self) -> AbstractContextManager[Connection]:
        """A write like that, which is refused while another process serves the database."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _take_steps(self, schema: Schema) -> None:
        """All or nothing, and never under a process that serves."""

    @abstractmethod
    def _read(self, work: Work[T]) -> Awaitable[T]: ...

    @abstractmethod
    def _write(self, work: Work[T]) -> Awaitable[T]: ...

    def _warn(self, change: Callable[..., object], error: StorageError) -> None:
        """Background work has nobody to tell of a failure, so each kind of write is logged here."""
        name = getattr(getattr(change, "func", change), "__qualname__", "unnamed")
        if name not in self._warned_at_s or monotonic() - self._warned_at_s[name] > REPEAT_WARNINGS_S:
            self._warned_at_s[name] = monotonic()
            log.warning("The write %s failed: %s", name, error)

    async def _in_time(self, answer: Awaitable[T]) -> T:
        try:
            async with asyncio.timeout(TIMEOUT_S):
                return await answer
        except TimeoutError:
            raise DatabaseAway(f"{self.name} gave no answer in {TIMEOUT_S} seconds.") from None
