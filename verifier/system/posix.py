"""Linux and macOS."""

import sys

assert sys.platform != "win32"

import asyncio
import ctypes
import fcntl
import os
import resource
import signal
import struct
import subprocess
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)

# A process that is killed outright runs no clean-up, but its pipes do close. These shells wait for that.
_JANITOR = """trap '' HUP INT TERM; read _; command -p rm -rf -- "$1" && command -p rm -rf -- "$0";"""
_TETHER = """trap '' TERM; read _; kill -TERM 0; sleep "$0"; kill -KILL 0"""

_LIBC = ctypes.CDLL(None)
_CURRENT_FOLDER, _STATX_BTIME = -100, 0x800
_STATX = struct.Struct("I76xqI164x")
"""Of Linux's `struct statx`: which fields it filled, and the birth in seconds and nanoseconds."""


def run(main: Coroutine[Any, Any, None]) -> None:
    import uvloop  # Only a verifier that serves pays for the import.

    uvloop.run(main)


def on_stop_signals(stop: Callable[[], None]) -> None:
    for number in _STOP_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(number, stop)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)


def hold_stop_signals() -> None:
    """Until `on_stop_signals`, so that none is missed."""
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)


@contextmanager
def no_signals() -> Iterator[None]:
    """A thread that is started in here never takes a signal."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def allow_open_files(wanted: int) -> None:
    """Raise the limit towards `wanted`. macOS starts at 256, and names a ceiling that it will not grant."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    while 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            return resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        wanted //= 2
    return None


def largest_file_bytes() -> int:
    limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def unlock(descriptor: int) -> None:
    fcntl.flock(descriptor, fcntl.LOCK_UN)


def flush_one(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def birth(file: Path) -> float:
    """Give 0 where the file system does not record it. On Linux, Python's `stat` leaves it out."""
    if known := getattr(file.stat(), "st_birthtime", 0):
        return known
    answer = ctypes.create_string_buffer(_STATX.size)
    if hasattr(_LIBC, "statx"):
        _LIBC.statx(_CURRENT_FOLDER, bytes(file), 0, _STATX_BTIME, answer)
    filled, seconds, nanoseconds = _STATX.unpack(answer)
    return int(seconds * 10**9 + nanoseconds) if filled & _STATX_BTIME else 0


def hand_to_folders_owner(folder: Path) -> None:
    """The server may run as another user than root, and must be able to write what root made there."""
    if os.geteuid() == 0:
        owner = folder.stat()
        for file in folder.iterdir():
            if file.lstat().st_uid == 0:
                os.lchown(file, owner.st_uid, owner.st_gid)


@contextmanager
def deleted_on_exit(folder: Path, first: Path) -> Iterator[None]:
    """Delete `first` and then the folder, when the block or this process ends."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, folder, first],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ):
        yield


class Tether:
    """A program that ends, with its children, when this process does. Ctrl+C does not reach it."""

    def __init__(self, command: Sequence[str], variables: Mapping[str, str], stop_within_s: int) -> None:
        self._stop_within_s = stop_within_s
        self._leader = subprocess.Popen(
            ["/bin/sh", "-c", _TETHER, str(stop_within_s)], stdin=subprocess.PIPE, process_group=0
        )
        self._process = subprocess.Popen(
            command, env=variables, stdin=subprocess.DEVNULL, process_group=self._leader.pid
        )

    def is_running(self) -> bool:
        return self._process.poll() is None and self._leader.poll() is None

    def stop(self) -> None:
        with self._leader, self._process:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(self._stop_within_s)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._leader.pid, signal.SIGKILL)
