"""Several workers: forked, replaced when they die or are stuck, and stopped together."""

import asyncio
import mmap
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from verifier.runtime.logs import log

STUCK_AFTER_S = 10

_ROUND_S = 0.2  # also keeps a worker that dies at once from being forked in a tight loop
_STOP_TIMEOUT_S = 20
_HEARTBEAT_S = 0.5


class Worker:
    """A forked process, and a byte that it shares with its supervisor to show that its event loop turns."""

    def __init__(self, work: Callable[["Worker"], None], row: int, *, replacement: bool) -> None:
        self.row, self.replacement = row, replacement
        self._turned = mmap.mmap(-1, 1)
        self._silent_rounds = 0
        forks: Any = multiprocessing.get_context("fork")
        self.process: BaseProcess = forks.Process(target=work, args=(self,))
        self.process.start()

    def keep_beating(self) -> None:
        self._turned[0] = 1
        asyncio.get_running_loop().call_later(_HEARTBEAT_S, self.keep_beating)

    def is_stuck(self) -> bool:
        """Asked once a round. To count rounds, and not time, blames no worker for a paused machine."""
        self._silent_rounds = 0 if self._turned[0] else self._silent_rounds + 1
        self._turned[0] = 0
        return self._silent_rounds * _ROUND_S > STUCK_AFTER_S


def supervise(count: int, work: Callable[[Worker], None]) -> None:
    """Keep `work` running in `count` processes, until a stop signal comes.

    Stop signals must be blocked on entry. A worker starts with them blocked too, so that it misses none.
    """
    workers = [Worker(work, row, replacement=False) for row in range(count)]
    try:
        while not _stop_asked():
            if wait([worker.process.sentinel for worker in workers], _ROUND_S):
                time.sleep(_ROUND_S)
            for worker in workers:
                process = worker.process
                if not process.is_alive() and not _stop_asked():
                    log("error", "worker_died", pid=process.pid, exit_code=process.exitcode)
                    workers[worker.row] = Worker(work, worker.row, replacement=True)
                elif worker.is_stuck():
                    log("error", "worker_stuck", pid=process.pid, seconds=STUCK_AFTER_S)
                    process.kill()
    finally:
        _stop(workers)


def _stop_asked() -> bool:
    if sys.platform == "win32":
        raise NotImplementedError  # `checked` has refused the setting.
    return not signal.sigpending().isdisjoint((signal.SIGTERM, signal.SIGINT))


def _stop(workers: list[Worker]) -> None:
    for worker in workers:
        worker.process.terminate()
    deadline_s = time.monotonic() + _STOP_TIMEOUT_S
    for worker in workers:
        worker.process.join(max(0, deadline_s - time.monotonic()))
        worker.process.kill()
