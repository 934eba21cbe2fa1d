"""Noku's boards, and the routes of its own that read them."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web

from leaderboard.boards import pages
from leaderboard.boards.board import Board
from leaderboard.boards.paging import board_page, filtered
from leaderboard.boards.routes import asked_entry
from leaderboard.boards.standings import Boards
from leaderboard.catalog.ranked import RankedGame
from leaderboard.storage import Connection
from leaderboard.web.app_keys import DATABASE
from leaderboard.web.bodies import json_response
from leaderboard.web.downloads import send_records
from leaderboard.web.problems import Problem
from rules.contract import BadSetup
from rules.noku import NOKU

LEVELS = ("easy", "normal", "hard")

BOARDS = Boards(NOKU.name, setup_of=lambda fields: str(fields.get("room") or fields.get("level")))
"""One for each level, and one for each room."""


def _choose(typed: Mapping[str, str]) -> dict[str, str]:
    if typed.keys() - {"level", "room"}:
        raise BadSetup("Noku takes a level or a room.")
    setup = NOKU.make_setup(typed or {"level": LEVELS[0]}, fresh_seed=0)
    name = "room" if setup["room"] else "level"
    return {name: str(setup[name])}


RANKED = RankedGame(
    name=NOKU.name,
    title="Noku",
    best="high",
    unit="tiles",
    hidden=False,
    options={"level": LEVELS},
    setup_fields=("level", "seed", "room"),
    choice_names=("level", "room"),
    choose=_choose,
    boards=BOARDS.for_each_period(),
    page_path="/noku",
    daily_choice={"level": "normal"},
)

routes = web.RouteTableDef()


@routes.get("/api/noku/boards/{board}")
async def get_board(request: web.Request) -> web.Response:
    return json_response(await board_page(request, _board(request)))


@routes.get("/api/noku/boards/{board}/records.jsonl", allow_head=False)
async def get_records(request: web.Request) -> web.StreamResponse:
    board = filtered(_board(request), request.query)
    return await send_records(request, f"noku-{board.setup}", pages.records(request.app[DATABASE], board))


@routes.get("/api/noku/entries/{ticket_id}")
async def get_entry(request: web.Request) -> web.Response:
    return json_response(_with_level_and_seed(await asked_entry(request, RANKED)))


def find_entry(db: Connection, ticket_id: str) -> dict[str, Any] | None:
    entry = RANKED.find_entry(db, ticket_id)
    return entry and _with_level_and_seed(entry)


def _with_level_and_seed(entry: dict[str, Any]) -> dict[str, Any]:
    """Noku's own routes have these in place of the setup."""
    kept = {name: value for name, value in entry.items() if name not in ("setup", "context")}
    return kept | {name: entry["setup"][name] for name in ("level", "seed")}


def _board(request: web.Request) -> Board:
    """From a level or a room's code, as typed."""
    typed = request.match_info["board"]
    try:
        return RANKED.board({"room" if "." in typed else "level": typed})
    except BadSetup as error:
        raise Problem(404, f"A board is named by a level or a room's code. {error}") from error
