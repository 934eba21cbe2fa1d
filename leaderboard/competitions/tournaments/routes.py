"""Routes that show, make, join and manage tournaments. A match is played through its game's own socket."""

from typing import Any

from aiohttp import web
from msgspec.structs import asdict
from sqlalchemy import Select

from leaderboard.catalog import CATALOG
from leaderboard.competitions.routes import Routes, SignedIn, answer, now, page_number
from leaderboard.competitions.tournaments import entering, makers, views
from leaderboard.competitions.tournaments.driver import Driver
from leaderboard.competitions.tournaments.latest_views import LatestViews
from leaderboard.competitions.tournaments.swiss import MAX_ROUNDS
from leaderboard.identity.players import read_player
from leaderboard.live.app_keys import ERRANDS, REGISTRY
from leaderboard.runtime.background import keep_running
from leaderboard.web.app_keys import CLOCK, DATABASE, STEADY_CLOCK
from leaderboard.web.bodies import read_number
from leaderboard.web.problems import Problem

DRIVER = web.AppKey("tournament driver", Driver)
VIEWS = web.AppKey("tournament views", LatestViews)

routes = web.RouteTableDef()


def setup(app: web.Application) -> None:
    app[DRIVER] = Driver(app[REGISTRY], app[ERRANDS], app[CLOCK])
    app[VIEWS] = LatestViews(app[DATABASE], app[STEADY_CLOCK])
    app.add_routes([*routes, *TOURNAMENTS.shared()])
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
    parts = await request.app[DATABASE].read(views.parts_of, _games(request), _player(request))
    return answer({"parts": parts}, now(request))


@routes.get("/api/tournaments/players/{wallet}/honours")
async def get_honours(request: web.Request) -> web.Response:
    found = await request.app[DATABASE].read(
        views.honours_of, _games(request), _player(request), page_number(request)
    )
    return answer(found, now(request))


@routes.post("/api/tournaments/{id}/sign-ups")
async def post_sign_up(request: web.Request) -> web.Response:
    await TOURNAMENTS.read(request, SignedIn)
    games = request.app[CATALOG].matches
    return await TOURNAMENTS.change(request, entering.sign_up, TOURNAMENTS.id(request), games, now(request))


@routes.post("/api/tournaments/{id}/check-ins")
async def post_check_in(request: web.Request) -> web.Response:
    await TOURNAMENTS.read(request, SignedIn)
    games = request.app[CATALOG].matches
    return await TOURNAMENTS.change(request, entering.check_in, TOURNAMENTS.id(request), games, now(request))


@routes.post("/api/tournaments/{id}/withdrawals")
async def post_withdrawal(request: web.Request) -> web.Response:
    await TOURNAMENTS.read(request, SignedIn)
    return await TOURNAMENTS.change(request, entering.withdraw, TOURNAMENTS.id(request))


def _games(request: web.Request) -> list[str]:
    return list(request.app[CATALOG].matches)


def _player(request: web.Request) -> str:
    return read_player(request.match_info["wallet"])


async def _show(request: web.Request, tournament_id: str) -> web.Response:
    """Where `known` is still its stamp, the answer holds nothing else."""
    query = request.query
    round = read_number(query, "round", default=1, most=MAX_ROUNDS) if query.get("round") else None
    stamp = await request.app[DATABASE].read(views.stamp, tournament_id)
    if query.get("known") == stamp:
        return answer({"stamp": stamp}, now(request))
    view = await request.app[VIEWS].get(tournament_id, stamp)
    if view.game not in _games(request):
        raise Problem(404, "This tournament's game is not offered here now.")
    return answer(asdict(view.of_round(round)), now(request))


async def _page(request: web.Request, tournaments: Select[Any]) -> web.Response:
    found = await request.app[DATABASE].read(
        views.page_of, views.of_games(_games(request), tournaments), page_number(request)
    )
    return answer(found, now(request))


TOURNAMENTS = Routes(makers.KIND, _show)
