"""Routes that show, make and manage events. A try is played through its game's own routes."""

from typing import Any

import msgspec
from aiohttp import web
from sqlalchemy import Select

from leaderboard.accepts.access import WHY_CLOSED, Access
from leaderboard.accepts.records import ticket_id_in
from leaderboard.boards import pages
from leaderboard.boards.paging import board_page, filtered
from leaderboard.catalog import CATALOG, find_game
from leaderboard.competitions.events import challenges, dailies, makers, store, views
from leaderboard.competitions.events.event import Event
from leaderboard.competitions.events.settling import Settler
from leaderboard.competitions.events.views import Viewer
from leaderboard.competitions.routes import CALLER, Routes, SignedIn, answer, now, page_number
from leaderboard.identity.players import read_player
from leaderboard.runtime.background import keep_running
from leaderboard.web.app_keys import DATABASE
from leaderboard.web.bodies import json_response
from leaderboard.web.downloads import send_records
from leaderboard.web.problems import Problem

SETTLER = web.AppKey("event settler", Settler)

routes = web.RouteTableDef()


class Challenge(SignedIn):
    ticket_id: str


def setup(app: web.Application) -> None:
    app[SETTLER] = Settler(app)
    app.add_routes([*routes, *EVENTS.shared()])
    keep_running(app, app[SETTLER].keep_settling)


@routes.get("/api/events/today")
async def get_today(request: web.Request) -> web.Response:
    viewer = _viewer(request)
    return answer(await request.app[DATABASE].read(views.today, viewer), viewer.now_ms)


@routes.get("/api/events/{which:open|past}")
async def get_listed(request: web.Request) -> web.Response:
    return await _page(request, views.listed(request.match_info["which"], now(request)))


@routes.get("/api/games/{slug}/{version}/dailies")
async def get_past_days(request: web.Request) -> web.Response:
    game = find_game(request.app, "{slug}/{version}".format_map(request.match_info))
    return await _page(request, views.past_days(game.name, now(request)))


@routes.post("/api/events/mine")
async def post_mine(request: web.Request) -> web.Response:
    """It gives the links of unlisted events, so it takes a pass."""
    await EVENTS.read(request, SignedIn, "lists of")
    return await _page(request, views.made_or_joined_by(request[CALLER]))


@routes.post("/api/events/{id}/terms")
async def post_terms(request: web.Request) -> web.Response:
    """The event, with its room where the caller made it."""
    await EVENTS.read(request, SignedIn, "lists of")
    return await _show(request, EVENTS.id(request))


@routes.get("/api/events/{id}/board")
async def get_board(request: web.Request) -> web.Response:
    return json_response(await board_page(request, (await _event(request)).board))


@routes.get("/api/events/{id}/board/records.jsonl", allow_head=False)
async def get_records(request: web.Request) -> web.StreamResponse:
    event = await _event(request)
    access = Access.of(request)._replace(events=frozenset([event.id]))
    if closed := access.why_closed(event.room, store.facts_of(event)):
        raise Problem(403, WHY_CLOSED[closed])
    stem = event.id if event.listed else event.context.replace(":", "-")
    return await send_records(
        request, stem, pages.records(request.app[DATABASE], filtered(event.board, request.query))
    )


@routes.post("/api/events/challenges")
async def post_challenge(request: web.Request) -> web.Response:
    ticket_id = ticket_id_in((await EVENTS.read(request, Challenge)).ticket_id)
    return await EVENTS.change(request, challenges.make, ticket_id, request.app[CATALOG].solo, now(request))


def _viewer(request: web.Request) -> Viewer:
    caller, typed = request.get(CALLER), request.query.get("wallet")
    wallet = caller or (read_player(typed) if typed else None)
    return Viewer(request.app[CATALOG].solo, wallet, now(request), signed_in=caller is not None)


async def _event(request: web.Request) -> Event:
    app = request.app
    return await app[DATABASE].read(dailies.find_event, app[CATALOG].solo, EVENTS.id(request), now(request))


async def _show(request: web.Request, event_id: str) -> web.Response:
    viewer = _viewer(request)
    view = await request.app[DATABASE].read(views.one, viewer, event_id)
    return answer(msgspec.structs.asdict(view), viewer.now_ms)


async def _page(request: web.Request, events: Select[Any]) -> web.Response:
    viewer = _viewer(request)
    found = await request.app[DATABASE].read(views.page_of, viewer, events, page_number(request))
    return answer(found, viewer.now_ms)


EVENTS = Routes(makers.KIND, _show)
