"""How much one worker takes on. Past a limit it answers 503 at once, which costs far less than a verdict."""

import asyncio
import time

from verifier.problems import Problem

MAX_REQUESTS = 1_024
MAX_BODY_BYTES_HELD = 8 * 1024 * 1024
MAX_BACKLOG_S = 0.25

_BEAT_S = 0.05


class Overloaded(Problem):
    def __init__(self) -> None:
        super().__init__(503, "The verifier is overloaded. Send the same request again in a second.")


class Load:
    """The requests under way, the bytes of their bodies, and how far behind the event loop is."""

    def __init__(self) -> None:
        self.requests = 0
        self._body_bytes = 0
        self._beat()

    def check_room(self) -> None:
        # Being late is overload only if the time went on our own work, and that clock is dearer to read.
        late = time.monotonic() - self._beat_at_s > MAX_BACKLOG_S
        if self.requests > MAX_REQUESTS or (
            late and time.thread_time() - self._cpu_at_beat_s > MAX_BACKLOG_S
        ):
            raise Overloaded

    def hold(self, size: int) -> None:
        if self._body_bytes + size > MAX_BODY_BYTES_HELD:
            raise Overloaded
        self._body_bytes += size

    def release(self, size: int) -> None:
        self._body_bytes -= size

    def close(self) -> None:
        self._next_beat.cancel()

    def _beat(self) -> None:
        self._beat_at_s, self._cpu_at_beat_s = time.monotonic(), time.thread_time()
        self._next_beat = asyncio.get_running_loop().call_later(_BEAT_S, self._beat)
