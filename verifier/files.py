"""What both programs need of the file system."""

import ctypes
import fcntl
import os
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LOCK_NAME, _WORK_NAME = "unfinished.lock", "work"
_PREFIX = ".unfinished-"

# A process that is killed outright runs no clean-up, but its pipes do close.
_JANITOR = """trap '' HUP INT TERM; read _; command -p rm -rf -- "$1" && command -p rm -rf -- "$0";"""

_LIBC = ctypes.CDLL(None)
_CURRENT_FOLDER, _STATX_BTIME = -100, 0x800
_STATX = struct.Struct("I76xqI164x")
"""Of Linux's `struct statx`: which fields it filled, and the birth in seconds and nanoseconds."""


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Give an empty folder that its owner alone can read, and that goes however this process ends.

    To keep it, or a file in it, rename that.
    """
    sweep(parent)
    outer = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).absolute()
    work = outer / _WORK_NAME
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, outer, work],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    with janitor, (outer / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        (outer / "lock").rename(outer / _LOCK_NAME)  # Only now can `sweep` find it.
        work.mkdir(mode=0o700)
        yield work


def sweep(parent: Path) -> None:
    """Delete what was left here when a machine or a container ended, and the janitor with it."""
    for outer in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError), (outer / _LOCK_NAME).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not outer.is_symlink():
                shutil.rmtree(outer / _WORK_NAME, ignore_errors=True)
                shutil.rmtree(outer)


def flush(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def identity(file: Path) -> str:
    """What no copy of a file shares. An inode is not enough, as a new file often reuses one."""
    status = file.stat()
    return f"{status.st_ino}:{getattr(status, 'st_birthtime', None) or _birth_on_linux(file)}"


def _birth_on_linux(file: Path) -> int:
    """Give 0 where the file system does not record it. Python's `stat` leaves it out."""
    answer = ctypes.create_string_buffer(_STATX.size)
    if hasattr(_LIBC, "statx"):
        _LIBC.statx(_CURRENT_FOLDER, bytes(file), 0, _STATX_BTIME, answer)
    filled, seconds, nanoseconds = _STATX.unpack(answer)
    return int(seconds * 10**9 + nanoseconds) if filled & _STATX_BTIME else 0
