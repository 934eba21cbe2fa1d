"""Routes that show, make and manage events. A try is played through its game's own routes."""

from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

import msgspec
from aiohttp import web
from sqlalchemy import Select

from leaderboard.accepts.access import WHY_CLOSED, Access
from leaderboard.accepts.records import ticket_id_in
from leaderboard.accepts.tallies import Tally
from leaderboard.boards import pages
from leaderboard.boards.paging import MAX_PAGE, board_page, filtered
from leaderboard.catalog import CATALOG, find_game
from leaderboard.competitions.events import challenges, community, dailies, rounds, store, views
from leaderboard.competitions.events.event import Event
from leaderboard.competitions.events.settling import Settler
from leaderboard.competitions.events.terms import Terms
from leaderboard.competitions.events.views import Viewer
from leaderboard.identity.players import read_player
from leaderboard.runtime.background import keep_running
from leaderboard.solo.routes import EVENT_ENTRIES, EVENT_REJECTS, EVENT_TICKETS
from leaderboard.storage import Connection
from leaderboard.web.app_keys import CLOCK, DATABASE
from leaderboard.web.bodies import Body, json_response, read_json, read_number, read_wallet
from leaderboard.web.downloads import send_records
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem

SETTLER = web.AppKey("event settler", Settler)

routes = web.RouteTableDef()


class SignedIn(Body):
    key: str = msgspec.field(name="pass")


class WithTerms(SignedIn):
    terms: Terms


class Removal(SignedIn):
    wallet: str


class Challenge(SignedIn):
    ticket_id: str


B = TypeVar("B", bound=SignedIn)
P = ParamSpec("P")


def setup(app: web.Application, tallies: Sequence[Tally]) -> None:
    app[EVENT_TICKETS] = rounds.issue
    app[EVENT_ENTRIES] = rounds.place_of
    app[EVENT_REJECTS] = rounds.give_back_if_voided
    app[SETTLER] = Settler(app, tallies)
    app.add_routes(routes)
    keep_running(app, app[SETTLER].keep_settling)


@routes.get("/api/events/today")
async def get_today(request: web.Request) -> web.Response:
    viewer = _visitor(request)
    return _answer(viewer, await request.app[DATABASE].read(views.today, viewer))


@routes.get("/api/events/{which:open|past}")
async def get_listed(request: web.Request) -> web.Response:
    viewer = _visitor(request)
    return await _page(request, viewer, views.listed(request.match_info["which"], viewer.now_ms))


@routes.get("/api/games/{slug}/{version}/dailies")
async def get_past_days(request: web.Request) -> web.Response:
    game, viewer = (
        find_game(request.app, "{slug}/{version}".format_map(request.match_info)),
        _visitor(request),
    )
    return await _page(request, viewer, views.past_days(game.name, viewer.now_ms))


@routes.post("/api/events/mine")
async def post_mine(request: web.Request) -> web.Response:
    """It gives the links of unlisted events, so it takes a pass."""
    _, wallet, viewer = await _signed_in(request, SignedIn, "lists of events")
    return await _page(request, viewer, views.made_or_joined_by(wallet))


@routes.get("/api/events/{id}")
async def get_event(request: web.Request) -> web.Response:
    return await _show(request, _visitor(request), _id(request))


@routes.post("/api/events/{id}/terms")
async def post_terms(request: web.Request) -> web.Response:
    """The event, with its room where the caller made it."""
    _, _, viewer = await _signed_in(request, SignedIn, "lists of events")
    return await _show(request, viewer, _id(request))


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


@routes.post("/api/events")
async def post_event(request: web.Request) -> web.Response:
    body, wallet, viewer = await _signed_in(request, WithTerms)
    game = find_game(request.app, body.terms.game)
    return await _change(request, viewer, community.make, wallet, body.terms, game, viewer.now_ms)


@routes.post("/api/events/challenges")
async def post_challenge(request: web.Request) -> web.Response:
    body, wallet, viewer = await _signed_in(request, Challenge)
    ticket_id = ticket_id_in(body.ticket_id)
    return await _change(request, viewer, challenges.make, viewer.games, wallet, ticket_id, viewer.now_ms)


@routes.post("/api/events/{id}/edits")
async def post_edit(request: web.Request) -> web.Response:
    body, wallet, viewer = await _signed_in(request, WithTerms)
    game = find_game(request.app, body.terms.game)
    return await _change(
        request, viewer, community.edit, wallet, _id(request), body.terms, game, viewer.now_ms
    )


@routes.post("/api/events/{id}/cancellation")
async def post_cancellation(request: web.Request) -> web.Response:
    _, wallet, viewer = await _signed_in(request, SignedIn)
    return await _change(request, viewer, community.cancel, wallet, _id(request), viewer.now_ms)


@routes.post("/api/events/{id}/removals")
async def post_removal(request: web.Request) -> web.Response:
    body, wallet, viewer = await _signed_in(request, Removal)
    removed = read_wallet(body.wallet)
    return await _change(request, viewer, community.remove, wallet, _id(request), removed, viewer.now_ms)


def _id(request: web.Request) -> str:
    return store.id_in(request.match_info["id"])


def _visitor(request: web.Request) -> Viewer:
    wallet = read_player(typed) if (typed := request.query.get("wallet")) else None
    return Viewer(request.app[CATALOG].solo, wallet, request.app[CLOCK]())


async def _signed_in(
    request: web.Request, shape: type[B], kind: str = "changes to events"
) -> tuple[B, str, Viewer]:
    body = await read_json(request, shape)
    wallet = await rounds.signed_in(request.app, body.key)
    limit(request, kind, wallet)
    return body, wallet, Viewer(request.app[CATALOG].solo, wallet, request.app[CLOCK](), signed_in=True)


async def _event(request: web.Request) -> Event:
    app = request.app
    return await app[DATABASE].read(dailies.find_event, app[CATALOG].solo, _id(request), app[CLOCK]())


async def _change(
    request: web.Request,
    viewer: Viewer,
    change: Callable[Concatenate[Connection, P], Event],
    *args: P.args,
    **kwargs: P.kwargs,
) -> web.Response:
    event = await request.app[DATABASE].write(change, *args, **kwargs)
    return await _show(request, viewer, event.id)


async def _show(request: web.Request, viewer: Viewer, event_id: str) -> web.Response:
    view = await request.app[DATABASE].read(views.one, viewer, event_id)
    return _answer(viewer, msgspec.structs.asdict(view))


async def _page(request: web.Request, viewer: Viewer, events: Select[Any]) -> web.Response:
    page = read_number(request.query, "page", default=1, most=MAX_PAGE)
    return _answer(viewer, await request.app[DATABASE].read(views.page_of, viewer, events, page))


def _answer(viewer: Viewer, fields: dict[str, Any]) -> web.Response:
    """With the site's time, since a phone's own may be wrong."""
    return json_response(fields | {"now": viewer.now_ms})
