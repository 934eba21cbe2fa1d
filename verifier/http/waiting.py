"""A request that waits for a dear call. It is no load on the worker, and its host may ask for a heartbeat.

With `Prefer: heartbeat`, a slow answer starts at once as a 200 and grows by a space each second. It ends with
the real `status` and `answer`. So a short timeout, the host's or a proxy's, still means a dead verifier.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from aiohttp import web

from verifier.engines.slots import Waiter
from verifier.http.answer import Answer
from verifier.http.load import Load
from verifier.protocol.messages import HEARTBEAT

FIRST_BEAT_S = 0.25
BEAT_S = 1.0

_HEADERS = {
    "Content-Type": "application/json",
    "Preference-Applied": HEARTBEAT,
    "X-Accel-Buffering": "no",  # or nginx would keep the spaces to itself
}


class WaitingRequest(Waiter):
    _calls = 0
    _stream: web.StreamResponse | None = None
    heartbeat: asyncio.Task[None] | None = None

    def __init__(self, request: web.BaseRequest, load: Load, body_bytes: int) -> None:
        self._request, self._load = request, load
        self.size_bytes = self._body_bytes = body_bytes

    @property
    def has_left(self) -> bool:
        return self._request.transport is None

    @contextmanager
    def waiting(self) -> Iterator[None]:
        if not self.heartbeat and HEARTBEAT in self._request.headers.get("Prefer", ""):
            self.heartbeat = asyncio.create_task(self._beat())
        if not self._calls:  # a batch waits for several
            self._load.set_aside(self._body_bytes)
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            if not self._calls:
                self._load.take_back(self._body_bytes)

    async def finish(self, answer: Answer) -> Answer | web.StreamResponse:
        """Give the answer as it is, unless the heartbeat has begun another."""
        if self._stream is None:
            return answer
        if not answer.keep_alive:
            self._stream.force_close()
        with suppress(ConnectionError):
            await self._stream.write_eof(b'{"status":%d,"answer":%b}' % (answer.status, answer.body))
        return self._stream

    async def _beat(self) -> None:
        await asyncio.sleep(FIRST_BEAT_S)
        with suppress(ConnectionError):
            stream = web.StreamResponse(headers=_HEADERS)
            await stream.prepare(self._request)
            self._stream = stream
            while True:
                await stream.write(b" ")
                await asyncio.sleep(BEAT_S)
