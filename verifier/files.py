"""What both programs need of the file system."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from verifier import system

_LOCK_NAME, _WORK_NAME = "unfinished.lock", "work"
_PREFIX = ".unfinished-"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Give an empty folder that its owner alone can read, and that goes however this process ends.

    To keep it, or a file in it, rename that.
    """
    sweep(parent)
    outer = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).absolute()
    work = outer / _WORK_NAME
    with system.deleted_on_exit(outer, first=work), (outer / _LOCK_NAME).open("wb") as lock:
        system.try_lock(lock.fileno())
        lock.truncate(1)  # Only now does `sweep` try the lock.
        work.mkdir(mode=0o700)
        yield work


def sweep(parent: Path) -> None:
    """Delete what was left here when a machine or a container ended."""
    for outer in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if not outer.is_symlink() and _is_abandoned(outer / _LOCK_NAME):
                shutil.rmtree(outer / _WORK_NAME, ignore_errors=True)
                shutil.rmtree(outer)


def _is_abandoned(lock: Path) -> bool:
    with lock.open("r+b") as file:
        return lock.stat().st_size > 0 and system.try_lock(file.fileno())


def flush(*paths: Path) -> None:
    for path in paths:
        system.flush_one(path)


def identity(file: Path) -> str:
    """What no copy of a file shares. An inode is not enough, as a new file often reuses one."""
    return f"{file.stat().st_ino}:{system.birth(file)}"
