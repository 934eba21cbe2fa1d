"""The routes under `/log/`. None of them needs the verifier."""

import re

import msgspec
from aiohttp import web

from leaderboard.accepts.access import CONTEXTS, Access, Contexts
from leaderboard.accepts.records import ticket_id_in
from leaderboard.catalog import CATALOG
from leaderboard.log import records, rules, tiles, tree
from leaderboard.log.sequencer import POLL_S, Sequencer
from leaderboard.runtime.background import keep_running
from leaderboard.web.app_keys import CLOCK, DATABASE
from leaderboard.web.bodies import json_response
from leaderboard.web.downloads import send_records
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem

TILE_CACHING = "public, max-age=3600"
"""Not for ever, since a log that is begun anew has other tiles at the same addresses."""


SEQUENCER = web.AppKey("sequencer", Sequencer)


routes = web.RouteTableDef()


def setup(app: web.Application, contexts: Contexts) -> None:
    app[SEQUENCER] = Sequencer(app[DATABASE], app[CLOCK])
    app[CONTEXTS] = contexts
    app.add_routes(routes)
    keep_running(app, app[SEQUENCER].keep_up)
    keep_running(app, app[SEQUENCER].keep_checking)


@routes.get("/log/key")
async def get_key(request: web.Request) -> web.Response:
    return web.Response(text=f"{(await request.app[DATABASE].read(tree.key)).text}\n")


@routes.get("/log/checkpoint")
async def get_checkpoint(request: web.Request) -> web.Response:
    await request.app[SEQUENCER].catch_up()
    note = await request.app[DATABASE].read(tree.signed_checkpoint)
    request.app[SEQUENCER].remember(note)
    return web.Response(text=note)


@routes.get("/log/{path:tile/.+}")
async def get_tile(request: web.Request) -> web.Response:
    tile = tiles.read_path(request.match_info["path"])
    if not (tile and (body := await request.app[DATABASE].read(tree.find_tile, tile))):
        raise Problem(404, "The log has no such tile.")
    response = (
        _compressed(body, "application/octet-stream") if tile.level is None else web.Response(body=body)
    )
    response.headers["Cache-Control"] = TILE_CACHING
    return response


@routes.get("/log/proofs/{ticket_id}")
async def get_proof(request: web.Request) -> web.Response:
    ticket_id = ticket_id_in(request.match_info["ticket_id"])
    await request.app[SEQUENCER].catch_up()
    if proof := await request.app[DATABASE].read(tree.find_proof, ticket_id):
        request.app[SEQUENCER].remember(proof.checkpoint)
        return web.Response(text=proof.text)
    if await request.app[DATABASE].read(tree.is_behind):
        raise Problem(503, "The log has yet to take its latest leaves. Try again shortly.", POLL_S)
    raise Problem(404, "The log has no accept with this ticket id.")


@routes.get("/log/records")
async def get_records(request: web.Request) -> web.Response:
    start = _index(request.query.get("from") or "0", "`from`")
    end = _index(request.query.get("to") or str(start + records.PAGE_LEAVES), "`to`")
    return _compressed(msgspec.json.encode(await _page(request, start, end)), "application/json")


@routes.get("/log/records/{index}")
async def get_record(request: web.Request) -> web.Response:
    index = _index(request.match_info["index"], "An index")
    if found := (await _page(request, index, index + 1)).records:
        return json_response(found[0])
    raise Problem(404, "The log has no leaf with a record at this index.")


@routes.get("/log/rules/{game:.+}/{rules_hash}")
async def get_rules(request: web.Request) -> web.StreamResponse:
    folder = request.app[CATALOG].folders.get(request.match_info["game"])
    if folder is None or folder.rules.hash != request.match_info["rules_hash"]:
        raise Problem(404, "This site serves no game folder with this name and `rules_hash`.")
    return await send_records(request, "rules", rules.lines_of(folder))


async def _page(request: web.Request, start: int, end: int) -> records.Page:
    limit(request, "requests for records")
    await request.app[SEQUENCER].catch_up()
    database = request.app[DATABASE]
    size = (await database.read(tree.checkpoint)).size
    end = max(start, min(end, size))
    return await database.read(records.page, request.app[CONTEXTS], Access.of(request), start, end)


def _index(typed: str, name: str) -> int:
    if not re.fullmatch("[0-9]{1,16}", typed.strip()):
        raise Problem(400, f"{name} must be a whole number of at most 16 digits, counted from 0.")
    return int(typed)


def _compressed(body: bytes, content_type: str) -> web.Response:
    """In a thread, so that no live match waits for it."""
    response = web.Response(
        body=body, content_type=content_type, headers={"Vary": "Accept-Encoding"}, zlib_executor_size=4096
    )
    response.enable_compression()
    return response
