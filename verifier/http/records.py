"""The routes that read the ledger."""

import posixpath
import re

import msgspec
from aiohttp import web

from rules.declaration import GAME_NAME
from verifier.core.feed import read_feed
from verifier.http.answer import Answer
from verifier.http.problems import FeedGap, HttpProblem
from verifier.http.responses import respond
from verifier.http.service import Service
from verifier.ledger import BadCursor, CursorGone
from verifier.protocol.problems import Problem, excerpt
from verifier.protocol.schema import Health, Receipt

DEFAULT_FEED_LIMIT = 100
MAX_FEED_LIMIT = 1_000

_TICKET_ID = re.compile(r"[0-9a-f]{32}")
_READER = re.compile(r"[!-~]{1,64}")
_LIMIT = re.compile(r"[0-9]{1,4}")


async def get_ticket(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return Answer(await _accept_named(service, request))


async def get_receipt(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return respond(Receipt(service.receipts.write(await _accept_named(service, request))))


async def _accept_named(service: Service, request: web.BaseRequest) -> bytes:
    ticket_id = posixpath.basename(posixpath.normpath(request.path).removesuffix("/receipt"))
    entry = await service.ledger.find(ticket_id) if _TICKET_ID.fullmatch(ticket_id) else None
    if entry is None:
        raise HttpProblem(404, f"The ledger remembers no accept for the `ticket_id` {excerpt(ticket_id)}.")
    return entry.verdict


async def get_accepted(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    after, limit = request.query.get("after") or None, request.query.get("limit") or str(DEFAULT_FEED_LIMIT)
    if not (_LIMIT.fullmatch(limit) and 1 <= int(limit) <= MAX_FEED_LIMIT):
        raise Problem(f"`limit` must be a whole number from 1 to {MAX_FEED_LIMIT}.")
    games = {_game_name(name) for name in request.query.getall("game", ()) if name}
    try:
        if reader := _reader_of(request):
            await service.ledger.hold(reader, after)
        page, more = await read_feed(service.ledger, games, after, int(limit))
    except BadCursor as error:
        raise Problem("`after` is no cursor of this feed. Send one as it was given, or none.") from error
    except CursorGone as error:
        raise FeedGap(error.missed) from error
    answer = {"records": [msgspec.Raw(record) for record in page.records], "cursor": page.cursor}
    return respond(answer | {"more": True} if more else answer)


def _reader_of(request: web.BaseRequest) -> str | None:
    if (name := request.headers.get("Feed-Reader")) and not _READER.fullmatch(name):
        raise Problem("The header `Feed-Reader` must be 1 to 64 printable ASCII characters with no space.")
    return name


def _game_name(text: str) -> str:
    """The feed may hold a game that is no longer on offer, so only the form is checked."""
    if not GAME_NAME.fullmatch(name := text.lower()):
        raise Problem(f"The `game` {excerpt(text)} is no game's name, which has a version: chess/1.")
    return name


async def get_ready(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    await service.ledger.check()
    return respond(Health())
