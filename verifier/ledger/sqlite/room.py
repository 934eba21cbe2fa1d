"""Keeps the database from taking the last of the disk.

Deleting is a write too. It goes to the write-ahead log, which can be used again only once its pages have
been copied into the database. So the database may grow only as far as leaves room for that copy and that log.
"""

import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from verifier.system import largest_file_bytes

_PAGE_BYTES = 4096
_LOG_BYTES = 64 * 1024 * 1024
_MOST_PAGES = 2**30 - 1


def keep_room(database: sqlite3.Connection, path: Path, log_path: Path, *, idle: bool) -> int:
    """Set the limits for the space that is free now, and give how many bytes a transaction may write."""
    size, log_size, free = path.stat().st_size, log_path.stat().st_size, shutil.disk_usage(path).free
    file_limit = largest_file_bytes()
    log_room = min(_LOG_BYTES, (size + log_size + free) // 3, log_size + free, file_limit)
    most_bytes = min(size + free - max(0, log_room - log_size), file_limit)
    database.executescript(
        f"PRAGMA max_page_count = {min(max(1, most_bytes // _PAGE_BYTES), _MOST_PAGES)};"
        f"PRAGMA wal_autocheckpoint = {max(1, log_room // 4 // _PAGE_BYTES)};"
    )
    # Something else may fill the disk at any moment, and then an empty log is the only room there is.
    if idle or most_bytes - size < _LOG_BYTES:
        with suppress(sqlite3.OperationalError):
            database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
    return log_room // 2
