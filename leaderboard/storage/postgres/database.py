"""Transactions on PostgreSQL."""

import asyncio
import logging
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import cast

import psycopg
import sqlalchemy as sa

from leaderboard.storage.database import READERS, Database, T, Work
from leaderboard.storage.errors import DatabaseAway, UnusableDatabase
from leaderboard.storage.postgres.privileges import revoke_from_others
from leaderboard.storage.postgres.server import TIME_LIMITS, Server, cause_of, cut, explain
from leaderboard.storage.postgres.sessions import SERVING_KEY, PostgresLeases, listening
from leaderboard.storage.schema import Schema, stored_versions
from leaderboard.storage.statements import lock

WRITERS = 4
ATTEMPTS = 5
ENCODINGS = ("UTF8", "SQL_ASCII")
"""The second keeps whatever bytes it is sent."""
ADVICE = (
    "Give the leaderboard a database of its own, which its user owns: "
    "createdb --owner USER --encoding UTF8 --locale C --template template0 leaderboard"
)

log = logging.getLogger(__name__)


class _Call:
    """A transaction under way in a thread, which the event loop can give up on."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._descriptor: int | None = None
        self.abandoned = False

    @contextmanager
    def using(self, db: sa.Connection) -> Iterator[None]:
        # Our own descriptor: the driver may close its one, and the number then go to another socket.
        descriptor = os.dup(cast(psycopg.Connection, db.connection.driver_connection).fileno())
        try:
            with self._guard:
                if self.abandoned:
                    raise DatabaseAway("Nobody waits for this transaction any more.")
                self._descriptor = descriptor
            yield
        finally:
            with self._guard:
                self._descriptor = None
            os.close(descriptor)

    def abandon(self) -> None:
        with self._guard:
            self.abandoned = True
            if self._descriptor is not None:
                cut(self._descriptor)


class PostgresDatabase(Database):
    shared = True

    def __init__(self, url: str, password: str | None = None) -> None:
        self._server = Server(url, password)
        self._leases = PostgresLeases(self._server)
        super().__init__(self._server.name, self._leases)
        self._reading = self._engine("REPEATABLE READ", READERS)
        self._writing = self._engine("READ COMMITTED", WRITERS)
        self._readers = ThreadPoolExecutor(READERS, "postgres-reader")
        self._writers = ThreadPoolExecutor(WRITERS, "postgres-writer")

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with self._leases.connected(), listening(self._server, self._subscribers):
            yield

    def claim(self) -> None:
        """Any number of processes may serve it."""

    def exists(self) -> bool:
        with self._changing_tables() as db:
            return bool(stored_versions(db))

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sa.Connection]:
        with self._server.named_failures(), (self._writing if write else self._reading).begin() as db:
            for name in TIME_LIMITS:
                db.exec_driver_sql(f"SET LOCAL {name} = 0")
            yield db

    @contextmanager
    def exclusive(self) -> Iterator[sa.Connection]:
        with self._changing_tables() as db:
            self._check_encoding(db)
            self._exclude_servers(db)
            yield db

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self._writing.dispose()
        self._reading.dispose()

    def _take_steps(self, schema: Schema) -> None:
        with self._changing_tables() as db:
            self._check_encoding(db)
            is_new = not stored_versions(db)
            if schema.is_behind(db, self.name):
                self._exclude_servers(db)
                schema.take_steps(db, self.name)
            roles = revoke_from_others(db, schema.tables)
        if roles and not is_new:
            log.warning("Revoked what %s had been granted on the site's tables.", ", ".join(sorted(roles)))

    def _read(self, work: Work[T]) -> Awaitable[T]:
        return self._run(self._readers, self._reading, work)

    def _write(self, work: Work[T]) -> Awaitable[T]:
        return self._run(self._writers, self._writing, work)

    async def _run(self, threads: ThreadPoolExecutor, engine: sa.Engine, work: Work[T]) -> T:
        call = _Call()
        try:
            return await asyncio.wrap_future(threads.submit(self._transact, call, engine, work))
        finally:
            call.abandon()

    def _transact(self, call: _Call, engine: sa.Engine, work: Work[T]) -> T:
        """Try again after a deadlock or on a connection that had died, but never once a commit was sent."""
        attempts_left = ATTEMPTS
        with self._server.named_failures():
            while True:
                attempts_left -= 1
                with engine.connect() as db, call.using(db), db.begin() as transaction:
                    try:
                        return work(db)
                    except sa.exc.DBAPIError as error:
                        deadlock = isinstance(error.orig, psycopg.errors.DeadlockDetected)
                        if (
                            not (deadlock or error.connection_invalidated)
                            or not attempts_left
                            or call.abandoned
                        ):
                            raise
                        transaction.rollback()

    @contextmanager
    def _changing_tables(self) -> Iterator[sa.Connection]:
        try:
            with self.transaction(write=True) as db:
                lock(db, "tables")
                yield db
        except sa.exc.ProgrammingError as error:
            raise UnusableDatabase(f"Cannot use {self.name}: {explain(cause_of(error))} {ADVICE}") from error

    def _check_encoding(self, db: sa.Connection) -> None:
        if (encoding := db.exec_driver_sql("SHOW server_encoding").scalar()) not in ENCODINGS:
            raise UnusableDatabase(f"{self.name} is in {encoding}, which cannot hold every name. {ADVICE}")

    def _exclude_servers(self, db: sa.Connection) -> None:
        if not db.exec_driver_sql(f"SELECT pg_try_advisory_xact_lock({SERVING_KEY})").scalar():
            raise UnusableDatabase(
                f"The tables of {self.name} must change, and a leaderboard is serving it. Stop that first."
            )

    def _engine(self, isolation: str, size: int) -> sa.Engine:
        return sa.create_engine(
            "postgresql+psycopg://",
            creator=self._server.connect,
            isolation_level=isolation,
            pool_size=size,
            use_native_hstore=False,
        )
