"""Routes that read any game's boards. None of them needs the verifier."""

import re
from typing import Any

import msgspec
from aiohttp import web

from leaderboard.accepts.access import CONTEXTS, Access
from leaderboard.accepts.entries import why_missing
from leaderboard.accepts.records import ticket_id_in
from leaderboard.accepts.tallies import any_behind
from leaderboard.boards import pages
from leaderboard.boards.board import Board, neighbours, read_period
from leaderboard.boards.paging import PAGING, board_page, filtered
from leaderboard.catalog.folders.folder import FOLDERS
from leaderboard.catalog.ranked import RANKED_GAMES, RankedGame, find_game
from leaderboard.web.app_keys import CLOCK, DATABASE
from leaderboard.web.bodies import json_response
from leaderboard.web.downloads import send_records
from leaderboard.web.problems import Problem

GAME = "/api/games/{slug}/{version}"

routes = web.RouteTableDef()


@routes.get("/api/games")
async def get_games(request: web.Request) -> web.Response:
    return json_response(
        {"games": [_describe(request.app, game) for game in request.app[RANKED_GAMES].values()]}
    )


@routes.get(GAME + "/boards/{period}")
async def get_board(request: web.Request) -> web.Response:
    board, paging = _board(request)
    filling = await request.app[DATABASE].read(any_behind, _game(request).boards.values())
    page = await board_page(request, board, paging)
    earlier, later = neighbours(board.period, request.app[CLOCK]())
    return json_response(
        msgspec.structs.asdict(page)
        | {"period": board.period, "earlier": earlier, "later": later, "filling": filling}
    )


@routes.get(GAME + "/boards/{period}/records.jsonl", allow_head=False)
async def get_records(request: web.Request) -> web.StreamResponse:
    board, paging = _board(request)
    board = filtered(board, paging)
    stem = re.sub(r"[^\w.]+", "-", f"{board.game} {board.period} {board.setup}".strip())
    return await send_records(request, stem, pages.records(request.app[DATABASE], board))


@routes.get(GAME + "/entries/{ticket_id}")
async def get_entry(request: web.Request) -> web.Response:
    return json_response(await asked_entry(request, _game(request)))


async def asked_entry(request: web.Request, game: RankedGame) -> dict[str, Any]:
    ticket_id = ticket_id_in(request.match_info["ticket_id"])
    entry = await request.app[DATABASE].read(
        game.show_entry, ticket_id, request.app[CONTEXTS], Access.of(request)
    )
    if entry is None:
        raise Problem(404, await request.app[DATABASE].read(why_missing, ticket_id, "round on the boards"))
    return entry


def _describe(app: web.Application, game: RankedGame) -> dict[str, object]:
    about = {name: getattr(game, name) for name in ("name", "title", "best", "unit", "options", "hidden")}
    if folder := app[FOLDERS].get(game.name):
        return about | {"page": folder.has_page(), "icon": folder.icon(), "rules": folder.entry_file}
    return about | {"page": True}


def _game(request: web.Request) -> RankedGame:
    return find_game(request.app, "{slug}/{version}".format_map(request.match_info))


def _board(request: web.Request) -> tuple[Board, dict[str, str]]:
    """The board that a request names, and the rest of its query."""
    game = _game(request)
    choices: dict[str, str] = {}
    paging: dict[str, str] = {}
    for name, value in request.query.items():
        if _is_paging(game, name, value):
            paging[name] = value
        elif name not in game.choice_names:
            takes = ", ".join(f"`{each}`" for each in dict.fromkeys([*game.choice_names, *PAGING]))
            raise Problem(400, f"A board of {game.name} takes {takes}.")
        elif value.strip() and choices.setdefault(name, value) != value:
            raise Problem(400, f"`{name}` is given twice.")
    try:
        period = read_period(request.match_info["period"], request.app[CLOCK]())
        return game.board(choices, period), paging
    except ValueError as error:
        raise Problem(404, str(error)) from error


def _is_paging(game: RankedGame, name: str, value: str) -> bool:
    """A game may have an option called `size`. Its own words are its own, and `_size` is always ours."""
    if name in game.options:
        return name in PAGING and value.isdigit() and value not in game.options[name]
    return name.removeprefix("_") in PAGING
