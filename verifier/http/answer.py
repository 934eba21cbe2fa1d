"""A response that is written in one piece.

Every answer is a small body of known length, so `web.Response` would spend its time on choices that never
come up. aiohttp asks a response for no more than `prepare`, `write_eof` and `keep_alive`.
"""

import time
from email.utils import formatdate
from functools import lru_cache
from http import HTTPStatus

from aiohttp import web


class Answer:
    def __init__(self, body: bytes, status: int = 200, content_type: str = "application/json") -> None:
        self.keep_alive = True
        self.body, self.status, self._content_type = body, status, content_type
        self._headers = ""

    def add_header(self, name: str, value: str) -> None:
        """The value goes out as it is, so it must not be a request's unchecked text."""
        self._headers += f"{name}: {value}\r\n"

    def to_bytes(self, *, with_body: bool = True) -> bytes:
        opening = _opening(self.status, self._content_type, self.keep_alive, int(time.time()))
        head = f"{opening}{self._headers}Content-Length: {len(self.body)}\r\n\r\n".encode()
        return head + self.body if with_body else head

    async def prepare(self, request: web.BaseRequest) -> None:
        self.keep_alive &= request.keep_alive
        await request.writer.write_eof(self.to_bytes(with_body=request.method != "HEAD"))

    async def write_eof(self) -> None:
        """All was written by `prepare`."""


@lru_cache(maxsize=32)
def _opening(status: int, content_type: str, keep_alive: bool, now_s: int) -> str:
    return (
        f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n"
        f"Date: {formatdate(now_s, usegmt=True)}\r\n"
        f"Content-Type: {content_type}\r\n"
        f"Connection: {'keep-alive' if keep_alive else 'close'}\r\n"
    )
