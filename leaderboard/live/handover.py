"""A stopping process passes the players of real-time matches on to the others, with no gap in their play."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from aiohttp import web

from leaderboard.live.app_keys import REGISTRY
from leaderboard.live.connection import Connection
from leaderboard.live.messages import Leaving
from leaderboard.live.registry import MatchRegistry
from leaderboard.web.app_keys import OUTAGES

POLL_S = 0.25
LONGEST_S = 50
"""A whole real-time match. A page that cannot reach another process plays it out here."""


async def hand_over(runner: web.AppRunner) -> None:
    """Stop listening, and wait for the players. Call it before `cleanup`, which stops reading the sockets."""
    app = runner.app
    for site in runner.sites:
        await site.stop()
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_S):
            while (staying := list(_real_time_players(app[REGISTRY]))) and await app[OUTAGES].has_a_peer():
                for connection in staying:
                    connection.send(Leaving())
                await asyncio.sleep(POLL_S)


def _real_time_players(registry: MatchRegistry) -> Iterator[Connection]:
    for live in registry.in_memory:
        if live.match.status == "playing" and not live.match.pace.can_pause:
            seated = (each for each in live.audience.connections if each.wallet in live.match.wallets)
            yield from (each for each in seated if each.movable)
