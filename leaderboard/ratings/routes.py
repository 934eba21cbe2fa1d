"""Routes that read a game's ladder. None of them needs the verifier."""

from functools import partial

from aiohttp import web

from leaderboard.accepts.entries import why_missing
from leaderboard.boards.selection import Selection, read_page
from leaderboard.catalog import CATALOG
from leaderboard.identity.players import read_player
from leaderboard.ratings import results
from leaderboard.ratings.ladder import Ladder
from leaderboard.web.app_keys import DATABASE
from leaderboard.web.bodies import json_response
from leaderboard.web.downloads import send_records
from leaderboard.web.problems import Problem


def setup(app: web.Application) -> None:
    add_get = app.router.add_get
    for game in app[CATALOG].matches.values():
        ladder = Ladder(game.name, game.setup_fields)
        for path in game.api_paths:
            add_get(f"{path}/ladder", partial(get_ladder, ladder))
            add_get(f"{path}/ladder/records.jsonl", partial(get_records, game.slug, ladder), allow_head=False)
            add_get(f"{path}/players/{{wallet}}", partial(get_history, ladder))
            add_get(f"{path}/results/{{ticket_id}}", partial(get_result, ladder))


async def get_ladder(ladder: Ladder, request: web.Request) -> web.Response:
    selection = Selection.read(request.query, results.PAGE_ROWS)
    return json_response(await request.app[DATABASE].read(results.ladder_page, ladder, selection))


async def get_records(slug: str, ladder: Ladder, request: web.Request) -> web.StreamResponse:
    return await send_records(request, f"{slug}-ladder", results.records(request.app[DATABASE], ladder))


async def get_history(ladder: Ladder, request: web.Request) -> web.Response:
    wallet, page = read_player(request.match_info["wallet"]), read_page(request.query)
    return json_response(await request.app[DATABASE].read(results.history_page, ladder, wallet, page))


async def get_result(ladder: Ladder, request: web.Request) -> web.Response:
    ticket_id = request.match_info["ticket_id"].strip()
    result = await request.app[DATABASE].read(results.find_result, ladder, ticket_id)
    if result is None:
        raise Problem(404, await request.app[DATABASE].read(why_missing, ticket_id, "match on the ladder"))
    return json_response(result)
