"""The route behind *Delete my data*."""

import asyncio

from aiohttp import web

from leaderboard.accepts.feed import FEED
from leaderboard.erasure.erase import erase, find_holdings
from leaderboard.identity.erased import is_erased_since
from leaderboard.identity.player_routes import read_deletion
from leaderboard.web.app_keys import CLOCK, DATABASE
from leaderboard.web.bodies import json_response

MESSAGE = "Delete all my data on {audience} at {signed_at}. This cannot be undone. No transaction, no fee."

_ERASING = web.AppKey("erasing", asyncio.Lock)
"""One at a time, since each reads a whole table."""


def setup(app: web.Application) -> None:
    app[_ERASING] = asyncio.Lock()
    app.router.add_post("/api/erasures", post_erasure)


async def post_erasure(request: web.Request) -> web.Response:
    """A request that is sent again does nothing, so it cannot erase what was played since."""
    app, database = request.app, request.app[DATABASE]
    wallet, signed_at = await read_deletion(request, "deletions", MESSAGE)
    await app[FEED].catch_up()
    async with app[_ERASING]:
        if not await database.read(is_erased_since, wallet, signed_at):
            holdings = await database.read(find_holdings, wallet)
            if holdings.anything:
                await database.write(erase, holdings, app[CLOCK]())
    return json_response({})
