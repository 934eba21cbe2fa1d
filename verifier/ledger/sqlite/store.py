"""Transactions on the database, each begun by making sure that no write is missing from it.

Everything here blocks, and runs on one thread.
"""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from verifier.ledger.contract import LedgerAway, LedgerUnfit
from verifier.ledger.heartbeat import warn_of_loss
from verifier.ledger.sqlite.folder import DATABASE_NAME, Folder
from verifier.ledger.sqlite.history import History
from verifier.ledger.sqlite.mark import Mark, MarkFile
from verifier.ledger.sqlite.schema import write_history
from verifier.ledger.timeline import LONGEST_GAP_MS, Timeline, monotonic_ms
from verifier.protocol.clock import Clock, system_clock

_PASSING_FAULTS = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL}
_DAMAGE = {sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT}

_HISTORY = "SELECT json, coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'feed'), 0) FROM history"
_HISTORY_DECODER = msgspec.json.Decoder(History)


class Transaction(msgspec.Struct):
    database: sqlite3.Connection
    mark: MarkFile
    history: History
    last_number: int
    loss: str | None = None

    def declare_loss(self, cause: str) -> None:
        """Begin a new era as this transaction ends."""
        self.loss = cause

    @property
    def writes(self) -> int:
        return self.last_number + self.history.takes


class _Seen(NamedTuple):
    era: str
    writes: int
    wall_ms: int


class Store:
    def __init__(self, path: Path, clock: Clock) -> None:
        self.timeline = Timeline()
        self.failed = False
        """Set by any failure, and cleared by whoever then finds that a claim would fit."""
        self._path = path.absolute()
        self._clock = clock
        self._folder: Folder | None = None
        self._seen = _Seen("", 0, 0)
        self._writes_at_last_look = 0

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Commit to disk on leaving, or raise `LedgerAway` or `LedgerUnfit`."""
        with self._turn() as folder:
            database, mark = folder.database, folder.mark.read()
            # In this order, a pause between two readings can only move a later bridge forward.
            began_ms, machine_ms, wall_ms = monotonic_ms(), system_clock(), self._clock()
            with database:
                database.execute("BEGIN IMMEDIATE")
                stored, number = database.execute(_HISTORY).fetchone()
                history = _HISTORY_DECODER.decode(stored)
                work = Transaction(database, folder.mark, history, number)
                is_first_start = not (history.era or mark or self._seen.era)
                if mark and mark.era == history.era:
                    history.now_ms = max(history.now_ms, _moved_on(mark, machine_ms))
                if loss := self._find_loss(work, folder, mark):
                    self._begin_era(work, folder, wall_ms)
                elif not history.witness:
                    _replace_witness(work, folder)
                if history.move_bridge(self._seen.era, self.timeline.latest_stamp_ms):
                    write_history(database, history)
                writes_before = work.writes
                yield work
                if work.loss:
                    loss = work.loss
                    self._begin_era(work, folder, wall_ms)
            folder.is_checked = True
            # A mark that lags raises no false alarm, so only a new era has to reach the disk.
            folder.mark.write(Mark(history.era, work.writes, history.now_ms, machine_ms), sync=bool(loss))
            if work.writes != writes_before:
                folder.witness.advance(history.era, writes_before, work.writes)
            self.timeline.follow(history.era, history.now_ms, began_ms, history.latest_stamp_ms)
            if loss and not is_first_start:
                warn_of_loss(loss)
            self._seen = _Seen(history.era, work.writes, max(wall_ms, history.unstamped_until_ms))

    def keep_room(self) -> int:
        """Give how many bytes a transaction may write."""
        idle, self._writes_at_last_look = self._writes_at_last_look == self._seen.writes, self._seen.writes
        with self._turn() as folder:
            return folder.keep_room(idle=idle)

    def close(self) -> None:
        folder, self._folder = self._folder, None
        if folder:
            folder.close()

    @contextmanager
    def _turn(self) -> Iterator[Folder]:
        try:
            while True:
                folder = self._folder = self._folder or Folder(self._path, self._clock())
                with folder.mark.turn():
                    # Asked within the turn, since a restore swaps the files within one of its own.
                    if not folder.was_swapped():
                        yield folder
                        return
                self.close()
        except (sqlite3.Error, OSError) as error:
            self.failed = True
            raise self._explain(error) from None

    def _find_loss(self, work: Transaction, folder: Folder, mark: Mark | None) -> str | None:
        if self._lacks_writes(work, mark):
            return "its files were deleted or replaced"
        history = work.history
        if not folder.is_checked and folder.witness.shows_a_copy(history.witness, history.era, work.writes):
            return "its files are a copy, which may be an old one"
        return None

    def _begin_era(self, work: Transaction, folder: Folder, wall_ms: int) -> None:
        work.history.begin_era(max(wall_ms, self._seen.wall_ms), *self.timeline.read())
        work.history.move_bridge(self._seen.era, self.timeline.latest_stamp_ms)
        _replace_witness(work, folder)

    def _lacks_writes(self, work: Transaction, mark: Mark | None) -> bool:
        era, seen = work.history.era, self._seen
        if mark is None or mark.era != era or mark.writes > work.writes:
            return True
        # The folder may have been replaced whole, mark and all.
        if seen.era == era:
            return seen.writes > work.writes
        return bool(seen.era) and seen.era not in work.history.former_eras

    def _explain(self, error: sqlite3.Error | OSError) -> LedgerAway | LedgerUnfit:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE:
            return LedgerUnfit(
                f"{self._path / DATABASE_NAME} is damaged ({error}). Restore it, or move it away."
            )
        if code in _PASSING_FAULTS or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            advice = " Free 20 MB there, or lower --keep-feed." if code == sqlite3.SQLITE_FULL else ""
            return LedgerAway(f"SQLite cannot write in {self._path}: {error}.{advice}")
        return LedgerUnfit(
            f"The data folder {self._path} cannot be written ({getattr(error, 'strerror', error)}). "
            "Let this user write there, or give another --data."
        )


def _replace_witness(work: Transaction, folder: Folder) -> None:
    work.history.witness = folder.witness.replace(work.history.era, work.writes)
    write_history(work.database, work.history)


def _moved_on(mark: Mark, machine_ms: int) -> int:
    gap_ms = machine_ms - mark.machine_ms
    return mark.now_ms + (gap_ms if 0 <= gap_ms <= LONGEST_GAP_MS else 0)
