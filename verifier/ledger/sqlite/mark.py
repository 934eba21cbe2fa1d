"""The small file beside the database, which takes a write even on a full disk, and needs no sync."""

import os
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from verifier import system
from verifier.ledger.contract import LedgerAway
from verifier.ledger.deadline import DEADLINE_S
from verifier.ledger.sqlite.schema import FORMAT

MARK_NAME = "ledger.mark"

_FORMAT_1_SIZE = 21
_MARK = struct.Struct(">B12sQqq")
_WISH = struct.Struct(">qq")
_MOST_WISHES = 8
_TURN_POLL_S = 0.0005


class Mark(NamedTuple):
    """How far the database had got. One that is behind its mark is an older copy."""

    era: str
    writes: int
    now_ms: int
    machine_ms: int
    """The machine's clock when the timeline was at `now_ms`."""


class MarkFile:
    """It is also the lock that workers take turns on: SQLite's own makes a waiter sleep for up to 100 ms."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / MARK_NAME
        self._file = os.open(self.path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)

    @contextmanager
    def turn(self) -> Iterator[None]:
        give_up_at_s = time.monotonic() + DEADLINE_S
        while not system.try_lock(self._file):
            if time.monotonic() > give_up_at_s:
                raise LedgerAway(f"Another process keeps {self.path} locked.")
            time.sleep(_TURN_POLL_S)
        try:
            yield
        finally:
            system.unlock(self._file)

    def read(self) -> Mark | None:
        stored = self._read(_MARK.size, 0)
        if len(stored) < _FORMAT_1_SIZE:
            return None
        _, era, *figures = _MARK.unpack(stored.ljust(_MARK.size, b"\0"))
        return Mark(era.decode("latin-1"), *figures)

    def write(self, mark: Mark, *, sync: bool) -> None:
        self._write(_MARK.pack(FORMAT, mark.era.encode(), *mark[1:]), 0)
        if sync:
            os.fsync(self._file)

    def erase(self) -> None:
        """Make the next transaction find a loss."""
        os.ftruncate(self._file, 0)
        os.fsync(self._file)

    def read_wishes(self) -> dict[int, int]:
        """Give each `--keep-feed` that was asked for, and when it last was."""
        size = _WISH.size * _MOST_WISHES
        stored = self._read(size, _MARK.size).ljust(size, b"\0")
        return {keep_s: at_ms for keep_s, at_ms in _WISH.iter_unpack(stored) if keep_s}

    def write_wishes(self, wishes: dict[int, int]) -> None:
        latest = sorted(wishes.items(), key=lambda wish: -wish[1])[:_MOST_WISHES]
        packed = b"".join(_WISH.pack(*wish) for wish in latest)
        self._write(packed.ljust(_WISH.size * _MOST_WISHES, b"\0"), _MARK.size)

    def close(self) -> None:
        os.close(self._file)

    def _read(self, size: int, offset: int) -> bytes:
        os.lseek(self._file, offset, os.SEEK_SET)
        return os.read(self._file, size)

    def _write(self, data: bytes, offset: int) -> None:
        os.lseek(self._file, offset, os.SEEK_SET)
        os.write(self._file, data)
