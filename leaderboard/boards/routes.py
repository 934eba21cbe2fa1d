"""Routes that read any game's boards. None of them needs the verifier."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from aiohttp import web

from leaderboard.accepts.access import CONTEXTS, NO_EVENT_OF_OURS, WHY_CLOSED, Access, Contexts
from leaderboard.accepts.entries import why_missing
from leaderboard.accepts.projections import any_behind
from leaderboard.accepts.records import Record, ticket_id_in
from leaderboard.boards import overall, pages
from leaderboard.boards.board import Board, neighbours, read_period
from leaderboard.boards.paging import PAGING, board_page, filtered
from leaderboard.boards.standings import OverallTables, boards_of
from leaderboard.catalog import CATALOG, Game, find_game
from leaderboard.storage import Connection
from leaderboard.web.app_keys import CLOCK, DATABASE
from leaderboard.web.bodies import json_response
from leaderboard.web.downloads import send_records
from leaderboard.web.problems import Problem

GAME = "/api/games/{slug}/{version}"

routes = web.RouteTableDef()


@routes.get("/api/leaders")
async def get_leaders(request: web.Request) -> web.Response:
    """The first row of each game's default board, for the front page."""
    boards = [chosen_board(game, {}) for game in request.app[CATALOG].solo.values()]
    found = await request.app[DATABASE].read(pages.leaders, boards)
    return json_response(
        {board.game: found[board.name][1] if board.name in found else None for board in boards}
    )


@routes.get(GAME + "/overall")
async def get_overall(request: web.Request) -> web.Response:
    if (game := _game(request)).overall is None:
        raise Problem(404, f"{game.title} has no overall table.")
    choices, paging = _query(request, game)
    try:
        board = overall.table_of(game, game.choose(choices))
    except ValueError as error:
        raise Problem(404, str(error)) from error
    filling = await request.app[DATABASE].read(any_behind, [boards_of(game)["all"], OverallTables(game)])
    page = await board_page(request, board, paging)
    about = {"boards": len(game.options[game.overall]), "filling": filling}
    return json_response(msgspec.structs.asdict(page) | about)


@routes.get(GAME + "/boards/{period}")
async def get_board(request: web.Request) -> web.Response:
    board, paging = _board(request)
    filling = await request.app[DATABASE].read(any_behind, boards_of(_game(request)).values())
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
    return await send_entry(_game(request), request)


async def send_entry(game: Game, request: web.Request) -> web.Response:
    ticket_id, app = ticket_id_in(request.match_info["ticket_id"]), request.app
    entry = await app[DATABASE].read(_shown_entry, game, ticket_id, app[CONTEXTS], Access.of(request))
    if entry is None:
        raise Problem(404, await app[DATABASE].read(why_missing, ticket_id, "round on the boards"))
    return json_response(entry)


def chosen_board(game: Game, typed: Mapping[str, str], period: str = "all") -> Board:
    """Raises `BadSetup`."""
    return Board(game.name, game.setup_of(game.choose(typed)), game.best, period)


def own_entry(db: Connection, game: Game, ticket_id: str) -> tuple[Board, dict[str, Any]] | None:
    """An entry with all that its replay needs, and its board, for the player who has just posted it."""
    boards = boards_of(game)["all"]
    found = pages.find_entry(db, boards, ticket_id)
    if found is None or found[1].verdict.context is not None:
        return None
    return boards.board_of(found[1]), _for_replay(game, *found)


def _shown_entry(
    db: Connection, game: Game, ticket_id: str, contexts: Contexts, access: Access
) -> dict[str, Any] | None:
    """The same for any visitor, who is refused a round that is closed to them."""
    if not (found := pages.find_entry(db, boards_of(game)["all"], ticket_id)):
        return None
    entry, record = found
    context = record.verdict.context
    event = None if context is None else contexts.event(db, context)
    if context is not None and event is None:
        raise Problem(403, NO_EVENT_OF_OURS)
    if closed := access.why_closed(record.room, event):
        raise Problem(403, WHY_CLOSED[closed])
    return _for_replay(game, entry, record) | ({"event": event.id} if event else {})


def _for_replay(game: Game, entry: pages.Entry, record: Record) -> dict[str, Any]:
    return (
        msgspec.structs.asdict(entry)
        | game.replay_fields(record.fields)
        | {"context": record.verdict.context}
    )


def _game(request: web.Request) -> Game:
    return find_game(request.app, "{slug}/{version}".format_map(request.match_info))


def _board(request: web.Request) -> tuple[Board, dict[str, str]]:
    """The board that a request names, and the rest of its query."""
    game = _game(request)
    choices, paging = _query(request, game)
    try:
        period = read_period(request.match_info["period"], request.app[CLOCK]())
        return chosen_board(game, choices, period), paging
    except ValueError as error:
        raise Problem(404, str(error)) from error


def _query(request: web.Request, game: Game) -> tuple[dict[str, str], dict[str, str]]:
    """The game's own choices, and the paging."""
    choices: dict[str, str] = {}
    paging: dict[str, str] = {}
    for name, value in request.query.items():
        if _is_paging(game, name, value):
            paging[name] = value
        elif name in game.choice_names and value.strip() and choices.setdefault(name, value) != value:
            raise Problem(400, f"`{name}` is given twice.")
    return choices, paging


def _is_paging(game: Game, name: str, value: str) -> bool:
    """A game may have an option called `size`. Its own words are its own, and `_size` is always ours."""
    if name in game.options:
        return name in PAGING and value.isdigit() and value not in game.options[name]
    return name.removeprefix("_") in PAGING
