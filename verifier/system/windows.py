"""Windows. posix.py says what each name is for."""

import sys

assert sys.platform == "win32"

import asyncio
import msvcrt
import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil
import win32api
import win32job

_LOCKED_BYTE = 1 << 30
"""Past the end of any file that is locked, since a lock here also keeps others from reading."""

no_signals = nullcontext


def run(main: Coroutine[Any, Any, None]) -> None:
    asyncio.run(main)


def on_stop_signals(stop: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()

    def handle(*_: object) -> None:
        with suppress(RuntimeError):  # The loop has stopped already.
            loop.call_soon_threadsafe(stop)

    for number in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(number, handle)


def hold_stop_signals() -> None:
    """Windows cannot hold a signal back."""


def allow_open_files(wanted: int) -> None:
    """Windows puts no limit on sockets."""


def largest_file_bytes() -> int:
    return sys.maxsize


def try_lock(descriptor: int) -> bool:
    os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    except OSError:
        return False
    return True


def unlock(descriptor: int) -> None:
    os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
    msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)


def flush_one(path: Path) -> None:
    """A folder cannot be flushed. NTFS journals its changes."""
    if not path.is_dir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def birth(file: Path) -> float:
    status = file.stat()
    return getattr(status, "st_birthtime", None) or status.st_ctime


def hand_to_folders_owner(folder: Path) -> None:
    """A new file inherits its folder's permissions."""


@contextmanager
def deleted_on_exit(folder: Path, first: Path) -> Iterator[None]:
    """What a killed process leaves is deleted by the next `files.sweep`."""
    try:
        yield
    finally:
        for each in (first, folder):
            shutil.rmtree(each, ignore_errors=True)


@cache
def end_children_on_exit() -> object:
    """Join a job that every later child joins too, and that Windows ends with this process."""
    job = win32job.CreateJobObject(None, "")
    limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
    limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
    win32job.AssignProcessToJobObject(job, win32api.GetCurrentProcess())
    return job.Detach()  # Closing the handle would end this process too.


class Tether:
    """Windows cannot ask a program to stop, so it is killed. A verifier loses nothing by that."""

    def __init__(self, command: Sequence[str], variables: Mapping[str, str], stop_within_s: int) -> None:
        end_children_on_exit()
        self._stop_within_s = stop_within_s
        self._process = subprocess.Popen(
            command,
            env=variables,
            stdin=subprocess.DEVNULL,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
        )

    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        # In a virtual environment the process is a launcher, and its child is what holds the files.
        family = []
        with suppress(psutil.Error):
            family = [parent := psutil.Process(self._process.pid), *parent.children(recursive=True)]
        self._process.kill()
        psutil.wait_procs(family, self._stop_within_s)
