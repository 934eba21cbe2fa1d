"""An open loop: requests come at a set rate, on as many connections as that takes."""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Sequence

from benchmarks.rig import wire

UNSENT = "unsent"
NO_ANSWER = "no answer"
TOO_LATE = "too late"

_TICK_S = 0.002
_PATIENCE_S = 10


class Flood:
    """Sends the requests over and over. A repeat is a retry, which costs a worker all that the first did."""

    def __init__(self, port: int, requests: Sequence[bytes], most_connections: int) -> None:
        self.outcomes: Counter[str] = Counter()
        self.peak_connections = 0
        self._port, self._most_connections = port, most_connections
        self._requests = itertools.cycle(requests)
        self._lines: set[_Line] = set()
        self._free: dict[_Line, None] = {}

    async def run(self, per_s: float, seconds: float) -> None:
        """Flood, then wait for the answers that are still owed, and hang up."""
        async with asyncio.TaskGroup() as dialling:
            started_s, offered = time.monotonic(), 0
            while offered < per_s * seconds:
                await asyncio.sleep(_TICK_S)
                while offered < per_s * min(time.monotonic() - started_s, seconds):
                    self._offer(dialling)
                    offered += 1
        give_up_s = time.monotonic() + _PATIENCE_S
        while len(self._free) < len(self._lines) and time.monotonic() < give_up_s:
            await asyncio.sleep(_TICK_S)
        for line in list(self._lines):
            line.hang_up()

    def _offer(self, dialling: asyncio.TaskGroup) -> None:
        if self._free:
            self._free.popitem()[0].send(next(self._requests))
        elif len(self._lines) < self._most_connections:
            line = _Line(self.outcomes, self._lines, self._free)
            self.peak_connections = max(self.peak_connections, len(self._lines))
            dialling.create_task(line.dial(self._port, next(self._requests)))
        else:
            self.outcomes[UNSENT] += 1


class _Line(asyncio.Protocol):
    """One connection, which keeps its own place among the open and the free ones."""

    def __init__(self, outcomes: Counter[str], lines: set["_Line"], free: dict["_Line", None]) -> None:
        self._outcomes, self._lines, self._free = outcomes, lines, free
        self._transport: asyncio.Transport | None = None
        self._answer = b""
        lines.add(self)

    async def dial(self, port: int, request: bytes) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_S):
                transport, _ = await asyncio.get_running_loop().create_connection(
                    lambda: self, "127.0.0.1", port
                )
        except OSError:
            self.hang_up()
        else:
            self._transport = transport
            if not transport.is_closing():
                self.send(request)

    def send(self, request: bytes) -> None:
        assert self._transport
        self._transport.write(request)

    def hang_up(self) -> None:
        if self in self._lines and self not in self._free:
            self._outcomes[NO_ANSWER] += 1
        self._lines.discard(self)
        self._free.pop(self, None)
        if self._transport:
            self._transport.abort()

    def data_received(self, data: bytes) -> None:
        self._answer += data
        if wire.is_whole(self._answer):
            answer, self._answer = self._answer, b""
            self._outcomes[TOO_LATE if b"ledger is away" in answer else wire.gist(answer)] += 1
            self._free[self] = None
            if b"\r\nConnection: close\r\n" in answer:
                self.hang_up()

    def connection_lost(self, exc: Exception | None) -> None:
        self.hang_up()
