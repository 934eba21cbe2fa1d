"""JSONL files for the audits: feed records, and a game's rules."""

import asyncio
import socket
import struct
from collections.abc import AsyncIterable, AsyncIterator, Sequence
from contextlib import suppress

from aiohttp import web

from leaderboard.web.addresses import client_address
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem

MAX_DOWNLOADS = 16
MAX_DOWNLOADS_PER_ADDRESS = 4
PIECE_BYTES = 64 * 1024
STALL_TIMEOUT_S = 30
RETRY_AFTER_S = 10

_UNDER_WAY = web.AppKey("downloads", dict[asyncio.Transport, str])
"""The client's address for each download's connection."""


def setup(app: web.Application) -> None:
    app[_UNDER_WAY] = {}
    app.on_shutdown.append(_cut_all)


def under_way(app: web.Application) -> int:
    return len(app[_UNDER_WAY])


async def send_records(
    request: web.Request, file_stem: str, batches: AsyncIterable[Sequence[bytes]]
) -> web.StreamResponse:
    """Send a batch at a time, so that a download of any size needs little memory."""
    response = web.StreamResponse(
        headers={"Content-Disposition": f'attachment; filename="{file_stem}.jsonl"'}
    )
    response.content_type = "application/jsonl"
    if (connection := request.transport) is None:
        return response
    _admit(request, connection)
    try:
        await _send(request, response, _pieces(batches))
    except Exception as error:
        if not response.prepared:
            raise
        _cut(connection)
        if not isinstance(error, TimeoutError | ConnectionError):
            raise
    finally:
        del request.app[_UNDER_WAY][connection]
    return response


def _admit(request: web.Request, connection: asyncio.Transport) -> None:
    limit(request, "downloads")
    downloads, address = request.app[_UNDER_WAY], client_address(request)
    if list(downloads.values()).count(address) >= MAX_DOWNLOADS_PER_ADDRESS:
        raise Problem(429, "Your address has other downloads under way. Let one finish.", RETRY_AFTER_S)
    if len(downloads) >= MAX_DOWNLOADS:
        raise Problem(503, "Too many downloads are under way. Try again shortly.", RETRY_AFTER_S)
    downloads[connection] = address
    connection.set_write_buffer_limits(0)  # Or a reader could leave the last bytes waiting for ever.


async def _pieces(batches: AsyncIterable[Sequence[bytes]]) -> AsyncIterator[bytes]:
    async for records in batches:
        lines = b"".join(record + b"\n" for record in records)
        for start in range(0, len(lines), PIECE_BYTES):
            yield lines[start : start + PIECE_BYTES]


async def _send(request: web.Request, response: web.StreamResponse, pieces: AsyncIterator[bytes]) -> None:
    piece = await anext(pieces, b"")  # Before the headers, so that a failure can still be an answer.
    await response.prepare(request)
    while piece:
        async with asyncio.timeout(STALL_TIMEOUT_S):
            await response.write(piece)
        piece = await anext(pieces, b"")
    async with asyncio.timeout(STALL_TIMEOUT_S):
        await response.write_eof()


def _cut(connection: asyncio.Transport) -> None:
    """Reset the connection: after a plain close, an HTTP/1.0 reader would take part of a file for all."""
    with suppress(OSError):
        linger = struct.pack("ii", 1, 0)
        connection.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    connection.abort()


async def _cut_all(app: web.Application) -> None:
    for connection in app[_UNDER_WAY]:
        _cut(connection)
