"""Calls to the verifier that may take minutes. Each goes on by itself, and a repeated request joins it.

A request with `?wait=SECONDS` is held no longer than that. It then gets a 202, and is to be sent again.
"""

import asyncio
from collections.abc import Callable, Coroutine
from hashlib import sha256

import msgspec
from aiohttp import web

from leaderboard.web.bodies import json_response
from leaderboard.web.budgets import refund
from leaderboard.web.problems import RETRY_AFTER_S, Problem

LONGEST_WAIT_S = 30
KEEP_ANSWER_S = 5
"""For an answer that comes between two requests."""

Call = Callable[[], Coroutine[None, None, object]]


class SlowCalls:
    def __init__(self) -> None:
        self._calls: dict[bytes, asyncio.Task[object]] = {}

    async def answer(self, request: web.Request, body: object, call: Call) -> web.Response:
        """Answer with what `call` gives. Requests with an equal path and `body` share one call."""
        wait_s, key = _wait_s(request), sha256(msgspec.json.encode([request.path, body])).digest()
        if task := self._calls.get(key):
            refund(request)
        else:
            task = self._calls[key] = asyncio.create_task(call())
            task.add_done_callback(lambda done: self._forget_soon(key, done))
        await asyncio.wait([task], timeout=wait_s)
        if not task.done():
            return web.json_response({"checking": True}, status=202)
        if self._calls.get(key) is task:
            del self._calls[key]
        if task.cancelled():
            raise Problem(503, "The leaderboard is restarting.", RETRY_AFTER_S)
        return json_response(task.result())

    async def stop(self, _app: web.Application) -> None:
        """The verifier goes on without us, and the feed brings what it accepts."""
        if tasks := list(self._calls.values()):
            for task in (await asyncio.wait(tasks, timeout=1))[1]:
                task.cancel()

    def _forget_soon(self, key: bytes, task: asyncio.Task[object]) -> None:
        if not task.cancelled():
            task.exception()  # If nobody asks again, it is no error to log.
        asyncio.get_running_loop().call_later(KEEP_ANSWER_S, self._forget_if_done, key)

    def _forget_if_done(self, key: bytes) -> None:
        if key in self._calls and self._calls[key].done():
            del self._calls[key]


def _wait_s(request: web.Request) -> int | None:
    if (text := request.query.get("wait")) is None:
        return None
    if text not in map(str, range(1, LONGEST_WAIT_S + 1)):
        raise Problem(400, f"`wait` must be a whole number of seconds from 1 to {LONGEST_WAIT_S}.")
    return int(text)
