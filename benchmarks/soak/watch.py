"""What an orchestrator sees of a worker: its probes and its memory."""

import http.client
import itertools
import threading
import time
from typing import Self

from benchmarks.rig.servers import Server

PROBE_TIMEOUT_S = 5

_PATHS = ("/healthz", "/readyz", "/metrics")
_EVERY_S = 0.1


class Watch:
    """Threads of its own keep it going however busy the flood is."""

    def __init__(self, server: Server) -> None:
        self.probes_s: list[float] = []
        self.failed_probes = 0
        self.memory_mb: list[float] = []
        self._server = server
        self._over = threading.Event()
        self._threads = [threading.Thread(target=job) for job in (self._probe, self._weigh)]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        for thread in self._threads:
            thread.join()

    def _probe(self) -> None:
        for path in itertools.cycle(_PATHS):
            started_s = time.monotonic()
            if self._answers(path):
                self.probes_s.append(time.monotonic() - started_s)
            else:
                self.failed_probes += 1
            if self._over.wait(_EVERY_S):
                return

    def _answers(self, path: str) -> bool:
        """A real probe comes on a new connection, and queues with the flood's to be accepted."""
        connection = http.client.HTTPConnection("127.0.0.1", self._server.port, timeout=PROBE_TIMEOUT_S)
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()

    def _weigh(self) -> None:
        self.memory_mb.append(self._server.memory_mb())
        while not self._over.wait(_EVERY_S):
            self.memory_mb.append(self._server.memory_mb())
