"""Noku: its rooms, and the short addresses of its boards."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web

from leaderboard.boards import pages
from leaderboard.boards.board import Board
from leaderboard.boards.paging import board_page, filtered
from leaderboard.boards.routes import chosen_board, send_entry
from leaderboard.catalog import Game
from leaderboard.identity.hidden import ROOM_PREFIX, is_hidden
from leaderboard.web.app_keys import DATABASE
from leaderboard.web.bodies import json_response
from leaderboard.web.downloads import send_records
from leaderboard.web.problems import Problem
from rules.contract import BadSetup
from rules.noku import NOKU


class Noku(Game, frozen=True):
    """It has a board for each level, and one for each room."""

    def choose(self, typed: Mapping[str, str]) -> dict[str, str]:
        whole = super().choose(typed)
        return {"room": str(NOKU.make_setup(typed, None)["room"])} if "room" in typed else whole

    def setup_of(self, fields: Mapping[str, Any]) -> str:
        return str(fields.get("room") or fields.get("level"))

    def replay_fields(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return super().replay_fields(fields) | {name: fields.get(name) for name in ("level", "seed")}


GAME = Noku.from_package(__file__, page_path="/noku", has_rooms=True, daily_choice={"level": "normal"})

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
    return await send_entry(GAME, request)


@routes.get("/api/noku/rooms/{board}")
async def get_room(request: web.Request) -> web.Response:
    subject = ROOM_PREFIX + _board(request).setup
    return json_response({"title_hidden": await request.app[DATABASE].read(is_hidden, subject)})


def _board(request: web.Request) -> Board:
    """From a level or a room's code, as typed."""
    typed = request.match_info["board"]
    try:
        return chosen_board(GAME, {"room" if "." in typed else "level": typed})
    except BadSetup as error:
        raise Problem(404, f"A board is named by a level or a room's code. {error}") from error
