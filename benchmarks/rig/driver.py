"""The load generator: one thread, which does little more for a request than one write and one read."""

import contextlib
import itertools
import random
import selectors
import socket
import time
from collections.abc import Iterator, Sequence
from typing import Self

from benchmarks.rig import wire

CONNECTIONS = 32

_PATIENCE_S = 60
_READ_BYTES = 64 * 1024


class Driver:
    """Kept-alive connections to one server, each with at most one request under way."""

    def __init__(self, port: int, connections: int) -> None:
        self._lines = [socket.create_connection(("127.0.0.1", port)) for _ in range(connections)]
        for line in self._lines:
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.flat_out([wire.PROBE] * connections)  # so that no measurement pays for an accept()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for line in self._lines:
            line.close()

    def flat_out(self, requests: Sequence[bytes]) -> list[bytes]:
        """Send each request as soon as a connection is free. Gives the answers, in the same order."""
        return self._exchange(requests, [0.0] * len(requests), selectors.DefaultSelector())[0]

    def paced(self, requests: Sequence[bytes], per_s: float) -> tuple[list[bytes], list[float]]:
        """Send at random moments, however the server fares. Gives the answers and their latencies.

        A latency counts from when the request was due, so a stall also costs those that it held back.
        """
        chance = random.Random(len(requests))
        due_s = list(itertools.accumulate(chance.expovariate(per_s) for _ in requests))
        # Only select() sleeps for less than a millisecond.
        answers, answered_s = self._exchange(requests, due_s, selectors.SelectSelector())
        return answers, [answered - due for answered, due in zip(answered_s, due_s, strict=True)]

    def _exchange(
        self, requests: Sequence[bytes], due_s: Sequence[float], selector: selectors.BaseSelector
    ) -> tuple[list[bytes], list[float]]:
        total, sent = len(requests), 0
        answers, answered_s = [b""] * total, [0.0] * total
        free, asked = list(self._lines), dict[socket.socket, int]()
        with self._watching(selector):
            started_s = time.perf_counter()
            while sent < total or asked:
                wait_s = due_s[sent] - (time.perf_counter() - started_s) if free and sent < total else None
                if wait_s is not None and wait_s <= 0:
                    line = free.pop()
                    line.sendall(requests[sent])
                    asked[line], sent = sent, sent + 1
                    continue
                ready = selector.select(wait_s or _PATIENCE_S)
                if not ready and wait_s is None:
                    raise wire.WrongAnswer(f"The server gave no answer for {_PATIENCE_S} seconds.")
                for key, _ in ready:
                    line = key.data
                    if not (piece := line.recv(_READ_BYTES)):
                        raise wire.WrongAnswer("The server closed a connection.")
                    index = asked[line]
                    answers[index] += piece
                    if wire.is_whole(answers[index]):
                        answered_s[index] = time.perf_counter() - started_s
                        del asked[line]
                        free.append(line)
        return answers, answered_s

    @contextlib.contextmanager
    def _watching(self, selector: selectors.BaseSelector) -> Iterator[None]:
        with selector:
            for line in self._lines:
                selector.register(line, selectors.EVENT_READ, line)
            yield
