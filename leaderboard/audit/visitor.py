"""Asks a site for what any visitor may have. No answer is trusted to be short, quick or well formed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import TypeVar

import aiohttp
import msgspec
from yarl import URL

MAX_ANSWER_BYTES = 4 * 1024 * 1024
ANSWER_TIMEOUT_S = 120
LONGEST_PAUSE_S = 60
TRIES_WHEN_FAILING = 6
TRIES_WHEN_LIMITED = 30

_FAILING = (500, 502, 503, 504)

Pause = Callable[[float], Awaitable[None]]
"""Lets so many seconds pass."""
Query = Mapping[str, str | int | list[str]] | None
T = TypeVar("T")


class CannotAudit(Exception):
    """The audit cannot go on, which shows nothing about the site's honesty. The message says why."""


class BadAnswer(Exception):
    """The site answered, and not with what it owes. The message names the address."""


class Missing(BadAnswer):
    """The site says that it has no such thing, or will not show it."""


class _TryAgain(Exception):
    def __init__(self, cause: str, tries: int = TRIES_WHEN_FAILING, after_s: int | None = None) -> None:
        super().__init__(cause)
        self.tries = tries
        self.after_s = after_s


def site_address(typed: str) -> URL:
    """Read a site's address, with the path that it sits under. Raises `ValueError`."""
    typed = typed.strip()
    scheme = "http" if typed.startswith(("localhost:", "127.0.0.1:")) else "https"
    url = URL()
    with suppress(ValueError, IndexError):
        url = URL(typed if "://" in typed else f"{scheme}://{typed}")
    if url.scheme not in ("http", "https") or not url.raw_host or any(map(str.isspace, typed)):
        raise ValueError("Give the address of the site's front page, such as https://games.example/.")
    if url.user or url.password:
        raise ValueError("An audit sees what any visitor does, so the address takes no name or password.")
    return url.with_path(url.path.rstrip("/").removesuffix("/log/checkpoint") + "/")


class Visitor:
    def __init__(self, session: aiohttp.ClientSession, site: URL, pause: Pause) -> None:
        self._session = session
        self._pause = pause
        self._has_answered = False
        self.site = site

    async def read(
        self, path: str, shape: type[T], query: Query = None, most_bytes: int = MAX_ANSWER_BYTES
    ) -> T:
        try:
            return msgspec.json.decode(await self.get(path, query, most_bytes), type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadAnswer(f"The answer of /{path} cannot be read: {error}") from error

    async def get(
        self,
        path: str,
        query: Query = None,
        most_bytes: int = MAX_ANSWER_BYTES,
        within_s: float | None = None,
    ) -> bytes:
        """Waits out a rate limit, and a short outage."""
        if {".", ".."} & set(path.split("/")):
            raise BadAnswer(f"The site's log names /{path}, which is no address of a table.")
        url, tried = self.site.with_path(self.site.path + path).with_query(query), 0
        while True:
            try:
                return await self._get_once(url, path, most_bytes, within_s or ANSWER_TIMEOUT_S)
            except _TryAgain as failure:
                tried += 1
                if tried >= failure.tries:
                    raise CannotAudit(f"{url} failed {tried} times: {failure}") from failure
                await self._pause(min(failure.after_s or 2 ** (tried - 1), LONGEST_PAUSE_S))

    async def _get_once(self, url: URL, path: str, most_bytes: int, within_s: float) -> bytes:
        timeout = aiohttp.ClientTimeout(total=within_s)
        try:
            # A redirect could send the audit to any address that this machine can reach.
            async with self._session.get(url, allow_redirects=False, timeout=timeout) as response:
                self._has_answered = True
                _require_success(response, path)
                body = bytearray()
                async for piece in response.content.iter_any():
                    body += piece
                    if len(body) > most_bytes:
                        raise BadAnswer(f"The answer of /{path} is longer than {most_bytes:,} bytes.")
                return bytes(body)
        except (aiohttp.ClientError, TimeoutError, UnicodeError) as error:
            cause = str(error) or f"no whole answer came within {within_s} s"
            if not self._has_answered:
                raise CannotAudit(f"{self.site} cannot be reached: {cause}") from error
            raise _TryAgain(cause) from error


@asynccontextmanager
async def visit(site: URL, pause: Pause = asyncio.sleep) -> AsyncIterator[Visitor]:
    async with aiohttp.ClientSession(
        headers={"Accept-Encoding": "identity", "Cache-Control": "no-cache"},
        auto_decompress=False,
    ) as session:
        yield Visitor(session, site, pause)


def _require_success(response: aiohttp.ClientResponse, path: str) -> None:
    status, after = response.status, response.headers.get("Retry-After", "")
    after_s = int(after) if after.isascii() and after.isdigit() and len(after) < 10 else None
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise _TryAgain("its rate limit did not let up", TRIES_WHEN_LIMITED, after_s)
    if status in _FAILING:
        raise _TryAgain(f"it answered with {status}", after_s=after_s)
    if 300 <= status < 400:
        elsewhere = response.headers.get("Location", "no address")
        raise CannotAudit(f"{response.url} redirects to {elsewhere}. Give the site's own address.")
    if status != HTTPStatus.OK:
        raise Missing(f"The site answers /{path} with {status}.")
