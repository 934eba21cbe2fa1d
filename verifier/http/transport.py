"""The client's side of HTTP: one attempt, and retries while the verifier is away."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

import aiohttp
import msgspec

Result = TypeVar("Result")

_FIRST_PAUSE_S = 0.05
_LONGEST_PAUSE_S = 1.0
_WORTH_RETRYING = frozenset({502, 503, 504})


class VerifierAway(Exception):
    """No answer came in time. A submission may still have been accepted: send it again, or read the feed."""


class RequestRefused(Exception):
    """The verifier will not take the request as it is, and sending it again will not help."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail


class CursorGone(RequestRefused):
    """Records after the cursor were trimmed or lost. Start again with no cursor."""

    def __init__(self, status: int, detail: str, missed: int | None = None) -> None:
        super().__init__(status, detail)
        self.missed = missed
        """How many were trimmed, where the verifier knows."""


class Transport:
    def __init__(self, url: str, token: str | None, retry_for_s: float, timeout_s: float) -> None:
        if not url.startswith(("http://", "https://", "unix:")):
            raise ValueError("The verifier's address must start with http://, https:// or unix:.")
        self._socket = url.removeprefix("unix:") if url.startswith("unix:") else None
        self._base = "http://verifier" if self._socket else url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._retry_for_s, self._timeout_s = retry_for_s, timeout_s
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
            except VerifierAway:
                if loop.time() + pause_s > deadline:
                    raise
            # Jitter keeps the hosts that one outage stopped from all coming back at once.
            await asyncio.sleep(pause_s * random.uniform(0.5, 1))
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)

    async def attempt(
        self, path: str, data: bytes | None = None, headers: dict[str, str] | None = None
    ) -> Any:
        method = "GET" if data is None else "POST"
        try:
            async with self._open().request(
                method, self._base + path, data=data, headers=headers
            ) as response:
                status, text = response.status, await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise VerifierAway(f"The verifier does not answer: {str(error) or 'timed out'}.") from error
        try:
            answer = msgspec.json.decode(text, type=dict)
        except msgspec.DecodeError:
            answer = None
        if status == 200 and answer is not None:
            return answer
        detail = str((answer or {}).get("detail", f"The answer, with status {status}, is not a verifier's."))
        if status in _WORTH_RETRYING:
            raise VerifierAway(detail)
        if status == 410:
            raise CursorGone(status, detail, (answer or {}).get("missed"))
        raise RequestRefused(status, detail)

    def _open(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.UnixConnector(self._socket) if self._socket else None,
                headers={"Content-Type": "application/json", **self._headers},
                timeout=aiohttp.ClientTimeout(total=self._timeout_s),
            )
        return self._session
