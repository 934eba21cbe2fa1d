"""The client's side of HTTP: one attempt, and retries while the verifier is away."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

import aiohttp
import msgspec

from verifier.protocol.messages import HEARTBEAT

Result = TypeVar("Result")

_FIRST_PAUSE_S = 0.05
_LONGEST_PAUSE_S = 1.0
_WORTH_RETRYING = frozenset({502, 503, 504})
_MOST_UNANSWERED = 100
"""More requests wait here. One whose heartbeat has begun does not count, so slow replays hold up no other."""


class VerifierAway(Exception):
    """No answer came in time. A submission may still have been accepted: send it again, or read the feed."""

    def __init__(self, detail: str = "", code: str | None = None, worked_s: float = 0) -> None:
        super().__init__(detail)
        self.code = code
        """It is `overloaded` where the verifier is there, and has no room."""
        self.worked_s = worked_s
        """For how long the last attempt heard it at work."""


class RequestRefused(Exception):
    """The verifier will not take the request as it is, and sending it again will not help."""

    def __init__(self, status: int, detail: str, code: str | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail
        self.code = code
        """It is `over_limit` or `rules_failed` where the game's rules gave no result."""


class CursorGone(RequestRefused):
    """Records after the cursor were trimmed or lost. Start again with no cursor."""

    def __init__(self, status: int, detail: str, missed: int | None = None) -> None:
        super().__init__(status, detail)
        self.missed = missed
        """How many were trimmed, where the verifier knows."""


class _Heard:
    for_s = 0.0


class Transport:
    def __init__(self, url: str, token: str | None, retry_for_s: float, timeout_s: float) -> None:
        if not url.startswith(("http://", "https://", "unix:")):
            raise ValueError("The verifier's address must start with http://, https:// or unix:.")
        self._socket = url.removeprefix("unix:") if url.startswith("unix:") else None
        self._base = "http://verifier" if self._socket else url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._retry_for_s, self._timeout_s = retry_for_s, timeout_s
        self._unanswered = asyncio.Semaphore(_MOST_UNANSWERED)
        self._session: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def call(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> Any:
        data = None if body is None else msgspec.json.encode(body)
        return await self.retried(partial(self.attempt, path, data, headers))

    async def retried(self, attempt: Callable[[], Awaitable[Result]]) -> Result:
        loop = asyncio.get_running_loop()
        deadline, pause_s = loop.time() + self._retry_for_s, _FIRST_PAUSE_S
        while True:
            try:
                return await attempt()
            except VerifierAway as away:
                deadline += away.worked_s
                if loop.time() + pause_s > deadline:
                    raise
            # Jitter keeps the hosts that one outage stopped from all coming back at once.
            await asyncio.sleep(pause_s * random.uniform(0.5, 1))
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)

    async def attempt(
        self, path: str, data: bytes | None = None, headers: dict[str, str] | None = None
    ) -> Any:
        heard = _Heard()
        try:
            status, answer = await self._exchange(path, data, headers, heard)
        except (aiohttp.ClientError, TimeoutError) as error:
            detail = f"The verifier does not answer: {str(error) or 'timed out'}."
            raise VerifierAway(detail, worked_s=heard.for_s) from error
        if status == 200 and answer is not None:
            return answer
        problem = answer or {}
        detail = str(problem.get("detail", f"The answer, with status {status}, is not a verifier's."))
        if status in _WORTH_RETRYING:
            raise VerifierAway(detail, problem.get("code"), heard.for_s)
        if status == 410:
            raise CursorGone(status, detail, problem.get("missed"))
        raise RequestRefused(status, detail, problem.get("code"))

    async def _exchange(
        self, path: str, data: bytes | None, headers: dict[str, str] | None, heard: _Heard
    ) -> tuple[int, dict[str, Any] | None]:
        loop, method = asyncio.get_running_loop(), "GET" if data is None else "POST"
        began_s = loop.time()
        async with asyncio.timeout(self._timeout_s) as timeout:
            async with self._unanswered:
                response = await self._open().request(method, self._base + path, data=data, headers=headers)
            async with response:
                if response.headers.get("Preference-Applied") != HEARTBEAT:
                    return response.status, _object_in(await response.read())
                text = bytearray()
                async for chunk in response.content.iter_any():
                    text += chunk
                    heard.for_s = loop.time() - began_s
                    timeout.reschedule(loop.time() + self._timeout_s)
        if not (late := _object_in(text)):
            raise aiohttp.ClientPayloadError("the answer was cut short")
        return late["status"], late["answer"]

    def _open(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.UnixConnector(self._socket, limit=0)
                if self._socket
                else aiohttp.TCPConnector(limit=0),
                headers={"Content-Type": "application/json", "Prefer": HEARTBEAT, **self._headers},
                timeout=aiohttp.ClientTimeout(),
            )
        return self._session


def _object_in(text: bytes | bytearray) -> dict[str, Any] | None:
    try:
        return msgspec.json.decode(text, type=dict)
    except msgspec.DecodeError:
        return None
