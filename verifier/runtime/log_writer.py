"""Writing lines to a descriptor that nobody may be reading."""

import os
import select
import stat
import threading
import time
from collections import deque
from collections.abc import Callable

from verifier import system

MAX_WAITING_BYTES = 1024 * 1024

_ONE_WRITE_BYTES = getattr(select, "PIPE_BUF", 512)
_GATHER_S = 0.02  # waking a thread for each line would cost more than the line


class LogWriter:
    """A file takes each line at once. Anything else may block, so a thread writes to it.

    Making the descriptor non-blocking would do the same to every other process that shares it.
    """

    def __init__(self, descriptor: int, report: Callable[[int], bytes]) -> None:
        """`report` gives the line that says how many were dropped."""
        self.on_drop: Callable[[], object] = lambda: None
        self._descriptor, self._report = descriptor, report
        try:
            self._is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
        except OSError:
            self._is_file = False
        self.reset()

    def reset(self) -> None:
        """A forked process has no thread, and the lines that wait are its parent's to write."""
        self._lock = threading.RLock()  # a signal's handler may log too
        self._waiting: deque[bytes] = deque()
        self._waiting_bytes = self._unreported = 0
        self._thread: threading.Thread | None = None

    def write(self, line: bytes) -> None:
        if self._is_file:
            self._send([line])
            return
        with self._lock:
            if self._waiting_bytes + len(line) > MAX_WAITING_BYTES:
                self._drop(1)
                return
            self._waiting.append(line)
            self._waiting_bytes += len(line)
            if self._thread is None:
                self._start_thread()

    def flush(self, timeout_s: float) -> None:
        if thread := self._thread:
            thread.join(timeout_s)

    def _start_thread(self) -> None:
        self._thread = threading.Thread(target=self._drain, name="log", daemon=True)
        try:
            with system.no_signals():  # It must take none that the main thread has blocked to wait for.
                self._thread.start()
        except RuntimeError:  # no thread can be had now, and the next line tries again
            self._thread = None

    def _drain(self) -> None:
        while lines := self._take():
            self._send(lines)
            if not self._waiting:
                time.sleep(_GATHER_S)

    def _take(self) -> list[bytes]:
        """Take as many lines as a pipe keeps in one piece, so that those of several workers never mix."""
        lines: list[bytes] = []
        size = 0
        with self._lock:
            while self._waiting and (not lines or size + len(self._waiting[0]) <= _ONE_WRITE_BYTES):
                lines.append(self._waiting.popleft())
                size += len(lines[-1])
            self._waiting_bytes -= size
            if not lines:
                self._thread = None
        return lines

    def _send(self, lines: list[bytes]) -> None:
        if not self._write_whole(b"".join(lines)):
            self._drop(len(lines))
        elif (count := self._unreported) and self._write_whole(self._report(count)):
            with self._lock:
                self._unreported -= count

    def _write_whole(self, data: bytes) -> bool:
        while data:
            try:
                data = data[os.write(self._descriptor, data) :]
            except BlockingIOError:
                select.select([], [self._descriptor], [])
            except OSError:
                return False
        return True

    def _drop(self, count: int) -> None:
        with self._lock:
            self._unreported += count
            for _ in range(count):
                self.on_drop()
