"""The ledger's files: opening them, and noticing that they were swapped."""

import os
import sqlite3
import stat
from contextlib import ExitStack, suppress
from pathlib import Path

from verifier.ledger.deadline import DEADLINE_S
from verifier.ledger.sqlite import schema
from verifier.ledger.sqlite.mark import MarkFile
from verifier.ledger.sqlite.room import keep_room
from verifier.ledger.sqlite.witness import Witness

DATABASE_NAME = "ledger.sqlite3"


class Folder:
    """An open database, and the mark beside it."""

    def __init__(self, path: Path, wall_ms: int) -> None:
        self._database_path = path / DATABASE_NAME
        self._log_path = path / f"{DATABASE_NAME}-wal"
        self._index_path = path / f"{DATABASE_NAME}-shm"
        self.witness = Witness(path)
        self.is_checked = False
        """Whether a transaction has made sure, since the folder was opened, that it is no copy."""
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as opened:
            self.mark = MarkFile(path)
            opened.callback(self.mark.close)
            with self.mark.turn():
                self.database = sqlite3.connect(
                    self._database_path, timeout=DEADLINE_S, isolation_level=None, cached_statements=512
                )
                opened.callback(self.database.close)
                self._prepare(wall_ms)
                self._inodes = {
                    str(file): _inode(file) for file in (self._database_path, self._log_path, self.mark.path)
                }
                self._index_inode = _inode(self._index_path)
            self._opened = opened.pop_all()

    def keep_room(self, *, idle: bool) -> int:
        return keep_room(self.database, self._database_path, self._log_path, idle=idle)

    def was_swapped(self) -> bool:
        """Tell whether a file was deleted or replaced. SQLite would go on writing to the old one."""
        return any(_inode(file) != inode for file, inode in self._inodes.items())

    def close(self) -> None:
        with self._opened:
            if self._moved(self._database_path) or self._moved(self._log_path):
                self._discard_log()

    def _discard_log(self) -> None:
        """Keep the old database's write-ahead log from being replayed into the new one."""
        with self.mark.turn():
            if not self._moved(self._log_path):
                self._log_path.unlink(missing_ok=True)
            if _inode(self._index_path) == self._index_inode:
                self._index_path.unlink(missing_ok=True)

    def _moved(self, file: Path) -> bool:
        return _inode(file) != self._inodes[str(file)]

    def _prepare(self, wall_ms: int) -> None:
        version = schema.read_format(self.database, self._database_path)
        # `fullfsync` is for macOS, where a plain fsync leaves the write in the drive's cache. Some builds
        # write over whatever is deleted, and then a trim needs as much room as it frees.
        self.database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA journal_size_limit = 33554432; PRAGMA secure_delete = OFF;"
        )
        if version < schema.FORMAT:
            schema.upgrade(self.database, version, wall_ms)
        # The first read is what opens the log.
        self.database.execute("SELECT count(*) FROM history").fetchall()
        # Records hold rooms' codes and hidden games' secrets, and the folder may be open to everyone.
        for file in (self._database_path, self._log_path, self._index_path):
            if (mode := file.stat().st_mode) & stat.S_IRWXO:
                with suppress(PermissionError):  # it is another user's, who has chosen its mode
                    file.chmod(mode & ~stat.S_IRWXO)


def _inode(file: Path | str) -> int | None:
    try:
        return os.stat(file).st_ino  # noqa: PTH116  # every claim asks, and a Path is slower
    except FileNotFoundError:
        return None
