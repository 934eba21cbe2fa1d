"""Reading requests and writing JSON answers."""

import asyncio
import re
from collections.abc import Mapping
from typing import TypeVar

import msgspec
from aiohttp import web

from leaderboard.web.budgets import charge
from leaderboard.web.problems import Problem
from verifier.client import wallet_address
from verifier.protocol.text import decode_text

MAX_BODY_BYTES = 16 * 1024
BODY_TIMEOUT_S = 10
SLOWEST_BYTES_PER_S = 32 * 1024

T = TypeVar("T")


class Body(msgspec.Struct, forbid_unknown_fields=True):
    """A request's body. A mistyped field is refused, since ignoring it would change the meaning."""


async def read_json(request: web.Request, shape: type[T], most_bytes: int = MAX_BODY_BYTES) -> T:
    if (request.content_length or 0) > most_bytes:
        raise web.HTTPRequestEntityTooLarge(most_bytes, request.content_length or 0)
    if most_bytes != request.client_max_size:
        request = request.clone(client_max_size=most_bytes)
    timeout_s = BODY_TIMEOUT_S + (request.content_length or 0) // SLOWEST_BYTES_PER_S
    try:
        async with asyncio.timeout(timeout_s):
            body = await request.read()
    except (TimeoutError, ConnectionError, web.RequestPayloadError) as error:
        raise Problem(400, f"The whole body must arrive within {timeout_s} seconds.") from error
    charge(request, len(body))
    try:
        return msgspec.json.decode(decode_text(body), type=shape, strict=False)
    except RecursionError as error:
        raise Problem(400, "The body is nested too deeply.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Problem(400, f"The body is not the JSON that this route takes: {error}.") from error


def read_number(query: Mapping[str, str], name: str, *, default: int, most: int) -> int:
    text = query.get(name, "").strip() or str(default)
    if not (re.fullmatch("[0-9]{1,18}", text) and 1 <= int(text) <= most):
        raise Problem(400, f"`{name}` must be a whole number from 1 to {most}.")
    return int(text)


def read_wallet(text: str) -> str:
    try:
        return wallet_address(text)
    except ValueError as error:
        raise Problem(400, f"The wallet is not an address. {error}") from error


def json_response(value: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), content_type="application/json")
