"""The processes of all games in one worker. Few stay idle, and none for long."""

import os
import sys
import threading
import time
from collections.abc import Hashable

from verifier.engines.sandbox.process import Process

MAX_IDLE = 8
IDLE_FOR_S = 30.0
WAIT_FOR_OWN_S = 0.05
"""How long a live round waits for the process that holds it, before it is played again in another."""


class Pool:
    def __init__(self) -> None:
        self._uses: dict[Process, Hashable] = {}
        """What each process is for. It never serves another use."""
        self._sweeping = False
        self._reset()
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._reset)

    def take(self, use: Hashable, wanted: Process | None = None) -> Process | None:
        """An idle process, if there is one."""
        with self._changed:
            if wanted:
                self._changed.wait_for(
                    lambda: wanted in self._idle or wanted not in self._uses, WAIT_FOR_OWN_S
                )
            idle = [process for process in self._idle if self._uses[process] == use]
            if not idle:
                return None
            process = wanted if wanted and wanted in idle else idle[-1]
            del self._idle[process]
            return process

    def start(self, use: Hashable, niceness: int) -> Process:
        process = Process(niceness)
        with self._changed:
            self._uses[process] = use
        return process

    def give_back(self, process: Process) -> None:
        with self._changed:
            self._idle[process] = time.monotonic()
            self._changed.notify_all()
            surplus = [self._pop_oldest() for _ in range(len(self._idle) - MAX_IDLE)]
            if not self._sweeping:
                threading.Thread(target=self._sweep, name="idle sandboxes", daemon=True).start()
                self._sweeping = True
        self.end(*surplus)

    def end(self, *processes: Process) -> None:
        for process in processes:
            process.end()
            with self._changed:
                del self._uses[process]
                self._changed.notify_all()

    def end_all(self, use: Hashable) -> None:
        """The thread that holds a busy process finds it lost."""
        while process := self.take(use):
            self.end(process)
        with self._changed:
            for process in (process for process, its in self._uses.items() if its == use):
                process.kill()

    def _pop_oldest(self) -> Process:
        del self._idle[process := next(iter(self._idle))]
        return process

    def _sweep(self) -> None:
        while True:
            with self._changed:
                if not self._idle:
                    self._sweeping = False
                    return
                left_s = next(iter(self._idle.values())) + IDLE_FOR_S - time.monotonic()
                expired = [self._pop_oldest()] if left_s <= 0 else []
            self.end(*expired)
            time.sleep(min(max(left_s, 0), 1))

    def _reset(self) -> None:
        """A forked worker has no processes of its own yet."""
        while self._uses:
            self._uses.popitem()[0].let_go()
        self._idle: dict[Process, float] = {}
        """Since when, the oldest first."""
        self._changed = threading.Condition()
        self._sweeping = False


POOL = Pool()
