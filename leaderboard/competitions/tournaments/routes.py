"""Routes that show, make, join and manage tournaments. A match is played through its game's own socket."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from aiohttp import web
from msgspec.structs import asdict
from sqlalchemy import Select

from leaderboard.boards.paging import MAX_PAGE
from leaderboard.catalog import CATALOG
from leaderboard.competitions.events.rounds import signed_in
from leaderboard.competitions.events.routes import Removal, SignedIn
from leaderboard.competitions.tournaments import entering, makers, store, views
from leaderboard.competitions.tournaments.driver import Driver
from leaderboard.competitions.tournaments.latest_views import LatestViews
from leaderboard.competitions.tournaments.swiss import MAX_ROUNDS
from leaderboard.competitions.tournaments.terms import Terms
from leaderboard.competitions.tournaments.tournament import Tournament
from leaderboard.identity.players import read_player
from leaderboard.live.app_keys import ERRANDS, REGISTRY
from leaderboard.runtime.background import keep_running
from leaderboard.storage import Connection
from leaderboard.web.app_keys import CLOCK, DATABASE, STEADY_CLOCK
from leaderboard.web.bodies import json_response, read_json, read_number, read_wallet
from leaderboard.web.limits import limit

DRIVER = web.AppKey("tournament driver", Driver)
VIEWS = web.AppKey("tournament views", LatestViews)

routes = web.RouteTableDef()


class WithTerms(SignedIn):
    terms: Terms


B = TypeVar("B", bound=SignedIn)
P = ParamSpec("P")


def setup(app: web.Application) -> None:
    app[DRIVER] = Driver(app[REGISTRY], app[ERRANDS], app[CLOCK])
    app[VIEWS] = LatestViews(app[DATABASE], app[STEADY_CLOCK])
    app.add_routes(routes)
    keep_running(app, app[DRIVER].run)


@routes.get("/api/tournaments/open")
async def get_open(request: web.Request) -> web.Response:
    return await _page(request, views.coming_or_running())


@routes.get("/api/tournaments/past")
async def get_past(request: web.Request) -> web.Response:
    return await _page(request, views.finished())


@routes.get("/api/tournaments/players/{wallet}")
async def get_own(request: web.Request) -> web.Response:
    return await _page(request, views.made_or_joined_by(_player(request)))


@routes.get("/api/tournaments/players/{wallet}/calls")
async def get_calls(request: web.Request) -> web.Response:
    return _answer(request, {"parts": await request.app[DATABASE].read(views.parts_of, _player(request))})


@routes.get("/api/tournaments/players/{wallet}/honours")
async def get_honours(request: web.Request) -> web.Response:
    found = await request.app[DATABASE].read(views.honours_of, _player(request), _page_number(request))
    return _answer(request, found)


@routes.get("/api/tournaments/{id}")
async def get_tournament(request: web.Request) -> web.Response:
    """Where `known` is still its stamp, the answer holds nothing else."""
    return await _show(request, _id(request))


@routes.post("/api/tournaments")
async def post_tournament(request: web.Request) -> web.Response:
    (body, wallet), app = await _signed_in(request, WithTerms), request.app
    return await _change(request, makers.make, wallet, body.terms, [*app[CATALOG].matches], app[CLOCK]())


@routes.post("/api/tournaments/{id}/edits")
async def post_edit(request: web.Request) -> web.Response:
    (body, wallet), app = await _signed_in(request, WithTerms), request.app
    return await _change(
        request, makers.edit, wallet, _id(request), body.terms, [*app[CATALOG].matches], app[CLOCK]()
    )


@routes.post("/api/tournaments/{id}/cancellation")
async def post_cancellation(request: web.Request) -> web.Response:
    _, wallet = await _signed_in(request, SignedIn)
    return await _change(request, makers.cancel, wallet, _id(request))


@routes.post("/api/tournaments/{id}/removals")
async def post_removal(request: web.Request) -> web.Response:
    body, wallet = await _signed_in(request, Removal)
    return await _change(request, makers.remove, wallet, _id(request), read_wallet(body.wallet))


@routes.post("/api/tournaments/{id}/sign-ups")
async def post_sign_up(request: web.Request) -> web.Response:
    _, wallet = await _signed_in(request, SignedIn)
    return await _change(request, entering.sign_up, wallet, _id(request), request.app[CLOCK]())


@routes.post("/api/tournaments/{id}/check-ins")
async def post_check_in(request: web.Request) -> web.Response:
    _, wallet = await _signed_in(request, SignedIn)
    return await _change(request, entering.check_in, wallet, _id(request), request.app[CLOCK]())


@routes.post("/api/tournaments/{id}/withdrawals")
async def post_withdrawal(request: web.Request) -> web.Response:
    _, wallet = await _signed_in(request, SignedIn)
    return await _change(request, entering.withdraw, wallet, _id(request))


def _id(request: web.Request) -> str:
    return store.id_in(request.match_info["id"])


def _player(request: web.Request) -> str:
    return read_player(request.match_info["wallet"])


def _page_number(request: web.Request) -> int:
    return read_number(request.query, "page", default=1, most=MAX_PAGE)


async def _signed_in(request: web.Request, shape: type[B]) -> tuple[B, str]:
    body = await read_json(request, shape)
    wallet = await signed_in(request.app, body.key)
    limit(request, "changes to tournaments", wallet)
    return body, wallet


async def _change(
    request: web.Request,
    change: Callable[Concatenate[Connection, P], Tournament],
    *args: P.args,
    **kwargs: P.kwargs,
) -> web.Response:
    return await _show(request, (await request.app[DATABASE].write(change, *args, **kwargs)).id)


async def _show(request: web.Request, tournament_id: str) -> web.Response:
    round = (
        read_number(request.query, "round", default=1, most=MAX_ROUNDS)
        if request.query.get("round")
        else None
    )
    stamp = await request.app[DATABASE].read(views.stamp, tournament_id)
    if request.query.get("known") == stamp:
        return _answer(request, {"stamp": stamp})
    return _answer(request, asdict((await request.app[VIEWS].get(tournament_id, stamp)).of_round(round)))


async def _page(request: web.Request, tournaments: Select[Any]) -> web.Response:
    return _answer(
        request, await request.app[DATABASE].read(views.page_of, tournaments, _page_number(request))
    )


def _answer(request: web.Request, fields: dict[str, Any]) -> web.Response:
    """With the site's time, since a phone's own may be wrong."""
    return json_response(fields | {"now": request.app[CLOCK]()})
