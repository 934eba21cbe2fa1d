"""Which part of a board or a ladder a request asks for."""

from collections.abc import Mapping

from aiohttp import web
from msgspec.structs import replace

from leaderboard.boards import pages
from leaderboard.boards.board import Board
from leaderboard.identity.players import read_player
from leaderboard.web.app_keys import DATABASE
from leaderboard.web.bodies import read_number
from leaderboard.web.problems import Problem

PAGING = ("size", "page", "around", "reviewed")
PAGE_ROWS = 20
MAX_PAGE_ROWS = 100
MAX_PAGE = 999_999_999


async def board_page(
    request: web.Request, board: Board, asked: Mapping[str, str] | None = None
) -> pages.Page:
    """`asked` is the query, where part of the request's has named the board."""
    query = {
        name.removeprefix("_"): value for name, value in (request.query if asked is None else asked).items()
    }
    database = request.app[DATABASE]
    if {"page", "around"} <= query.keys():
        raise Problem(400, "A board takes either `page` or `around`.")
    board = filtered(board, query)
    size = read_number(query, "size", default=PAGE_ROWS, most=MAX_PAGE_ROWS)
    if "around" in query:
        return await database.read(pages.page_around, board, read_player(query["around"]), size)
    return await database.read(pages.page_from, board, (read_page(query) - 1) * size + 1, size)


def filtered(board: Board, query: Mapping[str, str]) -> Board:
    """With `reviewed`, the board of the entries that a review has approved."""
    typed = query.get("_reviewed", query.get("reviewed", "0")).strip().lower()
    if typed not in ("1", "true", "0", "false"):
        raise Problem(400, "`reviewed` is 1 or 0.")
    return replace(board, reviewed=typed in ("1", "true"))


def read_page(query: Mapping[str, str]) -> int:
    return read_number(query, "page", default=1, most=MAX_PAGE)
