"""Who is looking for a match or playing one, for a player who waits alone."""

from collections import defaultdict

from aiohttp import web
from msgspec import Struct
from sqlalchemy import select

from leaderboard.catalog import Game
from leaderboard.identity.hidden import HIDDEN
from leaderboard.identity.players import Player
from leaderboard.live.app_keys import REGISTRY
from leaderboard.live.routes import newest_matches
from leaderboard.live.tables import WAITERS
from leaderboard.web.app_keys import DATABASE
from leaderboard.web.bodies import json_response

LISTED_MATCHES = 10

_LOOKING = select(WAITERS.c.process, WAITERS.c.game, WAITERS.c.wallet).where(
    WAITERS.c.invitation_id.is_(None), WAITERS.c.wallet.not_in(select(HIDDEN.c.subject))
)


class Playing(Struct):
    player: Player
    rating: int | None
    match_id: str


class Elsewhere(Struct):
    game: str
    title: str
    page_path: str
    waiting: int


class Online(Struct):
    waiting: int
    """Those who would play a stranger. They are counted, and never named."""
    playing: int
    players: list[Playing]
    elsewhere: list[Elsewhere]


async def get_online(game: Game, request: web.Request) -> web.Response:
    registry, database = request.app[REGISTRY], request.app[DATABASE]
    rows = await database.read(lambda db: db.execute(_LOOKING).all())
    alive = {
        each for each in {row.process for row in rows} if await registry.services.presence.is_alive(each)
    }
    looking: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        if row.process in alive:
            looking[row.game].add(row.wallet)
    total, newest = await database.read(newest_matches, game.name, None, LISTED_MATCHES)
    players = [
        Playing(player, rating, match.id)
        for match, both, ratings in newest
        for player, rating in zip(both, ratings, strict=True)
    ]
    elsewhere = [
        Elsewhere(name, other.title, other.page_path, len(looking[name]))
        for name, other in registry.games.items()
        if other is not game and looking[name]
    ]
    return json_response(Online(len(looking[game.name]), 2 * total, players, elsewhere))
