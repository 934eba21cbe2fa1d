"""What an orchestrator sees of a worker: its probes and its memory."""

import http.client
import itertools
import threading
import time
from collections import Counter
from typing import Self

from benchmarks.rig import usage
from benchmarks.rig.servers import Server

PROBE_TIMEOUT_S = 5

_PATHS = ("/healthz", "/readyz", "/metrics")
_EVERY_S = 0.1


class Watch:
    """Threads of its own keep it going however busy the flood is."""

    def __init__(self, server: Server) -> None:
        self.probes_s: list[float] = []
        self.failed_probes: Counter[str] = Counter()
        self.peaks_mb = [server.memory_mb()]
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
            if (outcome := self._ask(path)) == "200":
                self.probes_s.append(time.monotonic() - started_s)
            else:
                self.failed_probes[f"{path} with {outcome}"] += 1
            if self._over.wait(_EVERY_S):
                return

    def _ask(self, path: str) -> str:
        """A real probe comes on a new connection, and queues with the flood's to be accepted."""
        connection = http.client.HTTPConnection("127.0.0.1", self._server.port, timeout=PROBE_TIMEOUT_S)
        try:
            connection.request("GET", path)
            return str(connection.getresponse().status)
        except (OSError, http.client.HTTPException) as error:
            return type(error).__name__
        finally:
            connection.close()

    def _weigh(self) -> None:
        while not self._over.wait(_EVERY_S):
            self.peaks_mb.append(usage.peak_memory_mb(self._server.workers[0].pid))
