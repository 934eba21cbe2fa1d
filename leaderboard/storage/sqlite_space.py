"""The disk space of a SQLite file: room to delete in when the disk is full, and giving free pages back."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

RESERVE_NAME = "clean-up.reserve"
USUAL_LOG_BYTES = 5 << 20
"""SQLite empties its log at about 4 MiB."""
RESERVE_BYTES = 8 << 20
"""Enough for SQLite to empty a usual log into the database, and then to log a deletion."""
KEPT_FREE_BYTES = 1 << 20
SHRINK_PAGES = 256
_INCREMENTAL = 2


class Reserve:
    """A file that only takes up room. SQLite logs a deletion before it frees anything, so that needs room."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / RESERVE_NAME

    def fill(self) -> None:
        """It takes at most half of what is free, and the rest at a later call."""
        with suppress(OSError), self._path.open("ab") as file:
            held = file.tell()
            wanted = min(RESERVE_BYTES - held, shutil.disk_usage(self._path).free // 2)
            if wanted > 0 and hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), held, wanted)
            elif wanted > 0:
                file.write(bytes(wanted))

    def release(self) -> None:
        with suppress(OSError):
            self._path.unlink()


class Usage(NamedTuple):
    used_bytes: int
    free_bytes: int
    can_shrink: bool
    """False for a file that an earlier release made, until it has been rewritten."""


def usage(driver: sqlite3.Connection) -> Usage:
    pages, free, page_bytes, mode = (
        driver.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size", "auto_vacuum")
    )
    return Usage((pages - free) * page_bytes, free * page_bytes, mode == _INCREMENTAL)


@contextmanager
def wiping(driver: sqlite3.Connection, wipe: bool) -> Iterator[None]:
    """Wiping a freed page writes it to the log, so a deletion then needs as much room as it frees."""
    driver.execute(f"PRAGMA secure_delete = {'ON' if wipe else 'FAST'}")
    try:
        yield
    finally:
        driver.execute("PRAGMA secure_delete = ON")


def give_back(driver: sqlite3.Connection, room_bytes: int) -> bool:
    """Return some free pages to the disk, and say whether there may be more."""
    used_bytes, free_bytes, can_shrink = usage(driver)
    if free_bytes <= KEPT_FREE_BYTES:
        return False
    if can_shrink:
        driver.executescript(f"PRAGMA incremental_vacuum({SHRINK_PAGES})")
        if usage(driver).free_bytes <= KEPT_FREE_BYTES:
            driver.executescript("PRAGMA wal_checkpoint(PASSIVE)")
        return True
    # No write runs during a rewrite, so it must be worth the wait. Free pages are used again anyway.
    if used_bytes < min(free_bytes, room_bytes):
        rewrite(driver)
    return False


def rewrite(driver: sqlite3.Connection) -> None:
    """Drop all free pages, and let the file shrink in steps from now on. It needs room for a copy."""
    driver.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
