"""Reading a request's body, within limits on its size and on how long it may take."""

import asyncio

from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError

from verifier.http.load import Load
from verifier.http.problems import HttpProblem
from verifier.protocol.problems import Problem

BODY_TIMEOUT_S = 10


async def read_body(request: web.BaseRequest, load: Load) -> bytes:
    """Read the body and hold its size against the load. The caller releases it."""
    if request.headers.get(hdrs.CONTENT_ENCODING, "").lower() not in ("", "identity"):
        raise Problem("The verifier takes no compressed body. Send it with no Content-Encoding.")
    try:
        body = request.content.read_nowait() if request.content.is_eof() else await _arrival(request, load)
    except TimeoutError as error:
        raise Problem(f"The body did not arrive within {BODY_TIMEOUT_S} seconds.") from error
    except (OSError, HttpProcessingError, web.RequestPayloadError) as error:
        raise Problem("The body was cut short, or its chunks are malformed.") from error
    _check_size(len(body), load)
    load.limits.check_before_decoding(body)
    load.hold(len(body))
    return body


async def _arrival(request: web.BaseRequest, load: Load) -> bytes:
    _check_size(request.content_length or 0, load)
    if request.headers.get(hdrs.EXPECT, "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    body = bytearray()
    load.arriving += 1
    try:
        async with asyncio.timeout(BODY_TIMEOUT_S):
            while chunk := await request.content.readany():
                _check_size(len(body) + len(chunk), load)
                load.hold(len(chunk), beside=len(body))
                body += chunk
    finally:
        load.arriving -= 1
        load.release(len(body))
    load.check_room()
    return bytes(body)


def _check_size(size: int, load: Load) -> None:
    if size > load.limits.body_bytes:
        raise HttpProblem(413, f"The body is larger than {load.limits.body_bytes // 1024} KiB.")
