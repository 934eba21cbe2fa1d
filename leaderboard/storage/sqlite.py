"""A SQLite file in a data folder, which one process serves."""

import asyncio
import errno
import logging
import shutil
import sqlite3
import stat
import tempfile
import time
from collections import deque
from collections.abc import Awaitable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, cast

import sqlalchemy as sa

from leaderboard.storage import replacing, sqlite_space
from leaderboard.storage.database import CLEAN_UP_ROWS, READERS, CleanUp, Database, T, Work
from leaderboard.storage.errors import DatabaseAway, DiskFull, StorageError, UnusableDatabase
from leaderboard.storage.leases import Leases
from leaderboard.storage.pubsub import OUTBOX
from leaderboard.storage.schema import Schema
from verifier.files import sweep
from verifier.system import try_lock

FILE_NAME = "leaderboard.sqlite3"
LOCK_NAME = "serve.lock"
OLDEST_VERSION = (3, 35)
BUSY_TIMEOUT_S = 8
LONGEST_GROUP_S = 0.01
KEPT_WAL_BYTES = 16 << 20
PROBE_BYTES = 64 << 10

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_TROUBLE = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_IOERR),
    *(sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_PERM, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_READONLY),
)

log = logging.getLogger(__name__)


@dataclass
class _Write:
    work: Work[Any]
    answer: asyncio.Future[Any]
    result: object = None
    error: Exception | None = None
    messages: list[str] = field(default_factory=list)


class SqliteDatabase(Database):
    """Writes run one at a time, in the order asked. Those that wait together share one flush of the disk."""

    shared = False

    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder / FILE_NAME), Leases())
        if sqlite3.sqlite_version_info < OLDEST_VERSION:
            raise UnusableDatabase(f"Python's SQLite is {sqlite3.sqlite_version}. Install 3.35 or later.")
        self.folder = folder
        self._engine = sa.create_engine(
            "sqlite://", creator=self._connect, poolclass=sa.QueuePool, pool_size=READERS + 1
        )
        self._readers = ThreadPoolExecutor(READERS, "sqlite-reader")
        self._writer = ThreadPoolExecutor(1, "sqlite-writer")
        self._waiting: deque[_Write] = deque()
        self._claim: ExitStack | None = None
        self._reserve = sqlite_space.Reserve(folder)
        self._checked_log_bytes = 0

    def claim(self) -> None:
        with ExitStack() as stack:
            stack.enter_context(self._sole_use("Stop it, or change --data."))
            stack.callback(self._reserve.release)
            self._claim = stack.pop_all()

    def exists(self) -> bool:
        if replacing.is_pending(self.folder):
            with self._sole_use("Wait until it has been restored."):
                pass
        return (self.folder / FILE_NAME).exists()

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sa.Connection]:
        with self._named_failures(), self._engine.begin() as db:
            _driver(db).execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db

    @contextmanager
    def exclusive(self) -> Iterator[sa.Connection]:
        with ExitStack() as stack:
            if self._claim is None:
                stack.enter_context(self._sole_use("Its tables must be upgraded, so stop it first."))
            yield stack.enter_context(self.transaction(write=True))

    async def clean_up(self, delete_some: CleanUp) -> None:
        in_turn = partial(asyncio.get_running_loop().run_in_executor, self._writer)
        try:
            try:
                while await in_turn(self._clean_up_a_step, delete_some):
                    pass
            except DiskFull:
                await in_turn(self._clean_up_a_full_disk, delete_some)
        except StorageError as error:
            self._warn(delete_some, error)
            raise
        finally:
            self._writer.submit(self._reserve.fill)

    def snapshot(self, folder: Path) -> None:
        """Write the database as it is now into another folder. Other writes go on meanwhile."""
        with SqliteDatabase(folder)._named_failures():
            self._outside_a_transaction("VACUUM INTO ?", str((folder / FILE_NAME).absolute()))

    def close(self) -> None:
        self._writer.shutdown()
        self._readers.shutdown()
        self._engine.dispose()
        if self._claim:
            self._claim.close()

    def _take_steps(self, schema: Schema) -> None:
        try:
            if self._is_behind(schema):
                with self.exclusive() as db:
                    schema.take_steps(db, self.name)
            self._keep_from_other_users()
            if self._claim:
                self._let_the_file_shrink()
                self._outside_a_transaction("PRAGMA journal_mode = WAL")
        except DatabaseAway as error:
            raise self._unusable(error.__cause__) from error

    def _clean_up_a_step(self, delete_some: CleanUp, *, wipe: bool = True) -> bool:
        with self.transaction(write=True) as db, sqlite_space.wiping(_driver(db), wipe):
            if delete_some(db, CLEAN_UP_ROWS):
                return True
        with self._plain_connection() as driver:
            return sqlite_space.give_back(driver, shutil.disk_usage(self.folder).free)

    def _clean_up_a_full_disk(self, delete_some: CleanUp) -> None:
        """All in one turn of the writer, so that no other write of ours takes the reserve's room."""
        self._reserve.release()
        self._empty_the_log()
        while self._clean_up_a_step(delete_some, wipe=False):
            pass
        self._empty_the_log()
        self._reserve.fill()

    def _check_the_log(self) -> None:
        """Raise `DiskFull` where the log cannot be emptied. Further writes would leave a clean-up no room."""
        if (logged := self._logged_bytes()) > max(sqlite_space.USUAL_LOG_BYTES, self._checked_log_bytes):
            self._outside_a_transaction("PRAGMA wal_checkpoint(PASSIVE)")
        self._checked_log_bytes = logged

    def _logged_bytes(self) -> int:
        try:
            return (self.folder / f"{FILE_NAME}-wal").stat().st_size
        except OSError:
            return 0

    def _let_the_file_shrink(self) -> None:
        try:
            with self._plain_connection() as driver:
                usage = sqlite_space.usage(driver)
                if not usage.can_shrink and 2 * usage.used_bytes < shutil.disk_usage(self.folder).free:
                    sqlite_space.rewrite(driver)
        except StorageError as error:
            log.warning("Could not rewrite the database so that it can shrink, and will try later: %s", error)

    def _empty_the_log(self) -> None:
        with suppress(StorageError):  # It can fail until the deletions have made the database smaller.
            self._outside_a_transaction("PRAGMA wal_checkpoint(TRUNCATE)")

    def _keep_from_other_users(self) -> None:
        """The tables hold a signing key. The owner's group keeps its access, as a backup's user may need."""
        for file in self.folder.glob(f"{FILE_NAME}*"):
            with suppress(OSError):
                file.chmod(file.stat().st_mode & ~stat.S_IRWXO)

    def _is_behind(self, schema: Schema) -> bool:
        if not (self.folder / FILE_NAME).exists():
            return True
        with self.transaction(write=False) as db:
            return schema.is_behind(db, self.name)

    def _read(self, work: Work[T]) -> Awaitable[T]:
        def in_thread() -> T:
            with self.transaction(write=False) as db:
                return work(db)

        return asyncio.get_running_loop().run_in_executor(self._readers, in_thread)

    def _write(self, work: Work[T]) -> Awaitable[T]:
        write = _Write(work, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        self._writer.submit(self._commit_a_group)
        return write.answer

    def _commit_a_group(self) -> None:
        if not self._waiting:  # An earlier group took the write that this call was for.
            return
        group = [self._waiting.popleft()]
        try:
            self._check_the_log()
            with self.transaction(write=True) as db:
                full_at = time.monotonic() + LONGEST_GROUP_S
                self._attempt(db, group[0])
                while self._waiting and time.monotonic() < full_at:
                    group.append(self._waiting.popleft())
                    self._attempt(db, group[-1])
        except Exception as error:
            for write in group:
                write.error = error
        group[0].answer.get_loop().call_soon_threadsafe(self._answer, group)

    def _attempt(self, db: sa.Connection, write: _Write) -> None:
        """A write that raises is undone alone, unless storage itself has failed."""
        if write.answer.cancelled():
            return
        driver = _driver(db)
        db.info[OUTBOX] = write.messages
        driver.execute("SAVEPOINT one_write")
        try:
            with self._named_failures():
                write.result = write.work(db)
        except StorageError:
            raise
        except Exception as error:
            write.error = error
            driver.execute("ROLLBACK TO one_write")
        driver.execute("RELEASE one_write")

    def _answer(self, group: list[_Write]) -> None:
        for write in group:
            if write.error is None:
                for message in write.messages:
                    self._subscribers.deliver(message)
            if write.answer.cancelled():
                continue
            if write.error is None:
                write.answer.set_result(write.result)
            else:
                write.answer.set_exception(write.error)

    def _connect(self) -> sqlite3.Connection:
        driver = sqlite3.connect(
            self.folder / FILE_NAME, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
        )
        driver.execute("PRAGMA synchronous = FULL")
        driver.execute("PRAGMA secure_delete = ON")  # What a player has erased must leave the file.
        driver.execute(f"PRAGMA journal_size_limit = {KEPT_WAL_BYTES}")
        return driver

    def _outside_a_transaction(self, statement: str, *values: str) -> None:
        with self._plain_connection() as driver:
            driver.execute(statement, values)

    @contextmanager
    def _plain_connection(self) -> Iterator[sqlite3.Connection]:
        with self._named_failures(), self._engine.connect() as db:
            yield _driver(db)

    @contextmanager
    def _sole_use(self, advice: str) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            file = (self.folder / LOCK_NAME).open("w")
        except OSError as error:
            raise (self._disk_full() if error.errno in _NO_ROOM else self._unusable(error)) from error
        with file:
            if not try_lock(file.fileno()):
                raise UnusableDatabase(f"Another leaderboard is serving {self.folder}. {advice}")
            self._finish_a_killed_restore()
            yield

    def _finish_a_killed_restore(self) -> None:
        sweep(self.folder)
        if replacing.is_pending(self.folder):
            try:
                aside = replacing.finish(self.folder)
            except OSError as error:
                raise UnusableDatabase(f"Cannot finish the restore of {self.folder}: {error}.") from error
            kept = f" What was there is now in {aside}." if aside else ""
            log.warning("Finished a restore of %s that was cut short.%s", self.folder, kept)

    @contextmanager
    def _named_failures(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, sa.exc.DBAPIError) else error
            code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
            # Where a file beside the database cannot be made or grown, SQLite does not say why.
            vague = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
            if code == sqlite3.SQLITE_FULL or (vague and self._has_no_room()):
                raise self._disk_full() from cause
            if code in _TROUBLE:
                raise DatabaseAway(f"{self.name} failed: {cause}.") from cause
            raise

    def _has_no_room(self) -> bool:
        """Try a write of our own, past the end of SQLite's files, to meet a quota or a limit on size too."""
        try:
            end = max((file.stat().st_size for file in self.folder.glob(f"{FILE_NAME}*")), default=0)
            with tempfile.TemporaryFile(dir=self.folder) as file:
                file.seek(end)
                file.write(bytes(PROBE_BYTES))
        except OSError as error:
            return error.errno in _NO_ROOM
        return False

    def _disk_full(self) -> DiskFull:
        return DiskFull(f"The disk is full, so {self.name} cannot be written. Free some space.")

    def _unusable(self, cause: BaseException | None) -> UnusableDatabase:
        if getattr(cause, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
            advice = "Another program is writing to it. Try again when that has finished."
        else:
            advice = "Give --data a folder that this user can write, with no other file of that name in it."
        return UnusableDatabase(f"Cannot use {self.name}: {cause}. {advice}")


def _driver(db: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, db.connection.driver_connection)
