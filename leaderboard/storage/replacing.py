"""Puts restored files into a data folder, all or none.

One rename decides it: that of the folder with the new files to `PENDING`. The renames after it can be
taken up again at any point, so whoever next locks the data folder finishes a restore that was killed.
"""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from verifier.files import flush

PENDING = "restore-pending.v1"
ASIDE = "replaced"
SQLITE_ENDINGS = ("-wal", "-shm", "-journal", "")


def in_the_way(folder: Path, names: Iterable[str]) -> list[Path]:
    paths = (folder / f"{name}{ending}" for name in names for ending in SQLITE_ENDINGS)
    return [path for path in paths if os.path.lexists(path)]


def replace(folder: Path, new: Path) -> Path | None:
    """Move all that is in `new` into the locked `folder`. Gives the folder that holds what was there."""
    flush(*new.iterdir(), new)
    new.rename(folder / PENDING)
    flush(folder)
    return finish(folder)


def is_pending(folder: Path) -> bool:
    return os.path.lexists(folder / PENDING)


def finish(folder: Path) -> Path | None:
    pending, aside, kept = folder / PENDING, folder / PENDING / ASIDE, None
    for new in sorted(set(pending.iterdir()) - {aside}):
        for old in in_the_way(folder, [new.name]):
            aside.mkdir(mode=0o700, exist_ok=True)
            old.rename(aside / old.name)
            flush(aside, pending, folder)
        new.rename(folder / new.name)
    if aside.exists():
        kept = aside.rename(folder / f"{ASIDE}-{secrets.token_hex(4)}")
    flush(folder)
    pending.rmdir()
    return kept
