"""Answers a request for part of a board."""

from collections.abc import Mapping

from aiohttp import web
from msgspec.structs import replace

from leaderboard.boards import pages
from leaderboard.boards.board import Board
from leaderboard.boards.selection import Selection
from leaderboard.web.app_keys import DATABASE
from leaderboard.web.problems import Problem

PAGING = ("size", "page", "around", "players", "reviewed")


async def board_page(
    request: web.Request, board: Board, asked: Mapping[str, str] | None = None
) -> pages.Page:
    """`asked` is the query, where part of the request's has named the board."""
    query = {
        name.removeprefix("_"): value for name, value in (request.query if asked is None else asked).items()
    }
    return await request.app[DATABASE].read(pages.page_of, filtered(board, query), Selection.read(query))


def filtered(board: Board, query: Mapping[str, str]) -> Board:
    """With `reviewed`, the board of the entries that a review has approved."""
    typed = query.get("_reviewed", query.get("reviewed", "0")).strip().lower()
    if typed not in ("1", "true", "0", "false"):
        raise Problem(400, "`reviewed` is 1 or 0.")
    return replace(board, reviewed=typed in ("1", "true"))
