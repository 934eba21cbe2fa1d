"""How much one worker takes on. Past a limit it answers 503 at once, which costs far less than a verdict."""

import asyncio
import time

from verifier.http.responses import RETRY_AFTER_S
from verifier.protocol.limits import SMALL_BODY_BYTES, Limits
from verifier.protocol.problems import Overloaded

MAX_REQUESTS = 256  # with more, claims queue past the ledger's deadline after all their work is done
MAX_BODY_BYTES_HELD = 2 * 1024 * 1024  # a decoded log is about ten times the size of its text
MAX_BACKLOG_S = 0.25  # a call to the ledger takes several turns of the loop, all within its deadline

_BEAT_S = 0.02
_ORDINARY_BODY_BYTES = 16 * 1024


def pause_reading(connection: asyncio.Transport) -> None:
    """Hold a connection to its Retry-After, or refusing a host that does not wait would take all our time."""
    connection.pause_reading()
    asyncio.get_running_loop().call_later(RETRY_AFTER_S, connection.resume_reading)


class Load:
    """The requests under way, the bytes of their bodies, and how far behind the event loop is."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        larger = limits.body_bytes > SMALL_BODY_BYTES
        self._long_log_bytes = max(2 * limits.body_bytes, MAX_BODY_BYTES_HELD) if larger else 0
        """What game folders add. Long logs may fill only that much, so that ordinary rounds still get in."""
        self.requests = 0
        self.arriving = 0
        """Of those, the ones whose body is still on its way. They cost no work, and must keep nobody out."""
        self._waiting = 0
        """Those that wait for a dear call. `Slots` limits them by game and by player."""
        self._body_bytes = 0
        self._bytes_this_turn = 0
        self._beat()

    def check_room(self) -> None:
        # Being late is overload only if the time went on our own work, and that clock is dearer to read.
        late = time.monotonic() - self._beat_at_s > MAX_BACKLOG_S
        behind = late and time.thread_time() - self._cpu_at_beat_s > MAX_BACKLOG_S
        if behind or self.requests - self.arriving - self._waiting > MAX_REQUESTS:
            raise Overloaded

    def may_read(self, size: int) -> bool:
        """The loop reads every socket before it runs a handler, so `hold` alone would count too late."""
        if not self._bytes_this_turn:
            asyncio.get_running_loop().call_soon(self._end_turn)
        self._bytes_this_turn += size
        return self._bytes_this_turn <= MAX_BODY_BYTES_HELD + self._long_log_bytes

    def hold(self, size: int, beside: int = 0) -> None:
        """Count `size` bytes of a body, `beside` those of it that are held already."""
        most = MAX_BODY_BYTES_HELD + self._long_log_bytes
        if size + beside > _ORDINARY_BODY_BYTES:
            most = self._long_log_bytes or most
        if self._body_bytes + size > most:
            raise Overloaded
        self._body_bytes += size

    def release(self, size: int) -> None:
        self._body_bytes -= size

    def set_aside(self, body_bytes: int) -> None:
        self._waiting += 1
        self._body_bytes -= body_bytes

    def take_back(self, body_bytes: int) -> None:
        self._waiting -= 1
        self._body_bytes += body_bytes

    def close(self) -> None:
        self._next_beat.cancel()

    def _end_turn(self) -> None:
        self._bytes_this_turn = 0

    def _beat(self) -> None:
        self._beat_at_s, self._cpu_at_beat_s = time.monotonic(), time.thread_time()
        self._next_beat = asyncio.get_running_loop().call_later(_BEAT_S, self._beat)
