"""What a site says that it has. A table that it offers is compared even if its log knows nothing of it."""

from collections.abc import AsyncIterator
from itertools import count
from typing import Annotated

from msgspec import Meta, Struct

from leaderboard.accepts.records import LAST_MS, Name
from leaderboard.audit.visitor import Visitor

MAX_BEYOND_THE_LOG = 1000
"""A list may hold what has no leaf yet, such as tournaments that have not begun. It may not be endless."""


class Game(Struct):
    name: Name
    best: str
    options: dict[str, list[str]]
    earlier: list["Game"] = []


class Listed(Struct):
    id: Name
    game: Name


class Today(Struct):
    now: Annotated[int, Meta(ge=0, le=LAST_MS)]
    dailies: list[Listed]


class _Games(Struct):
    games: list[Game]
    matches: list[Game] = []


class _Page(Struct):
    events: list[Listed] = []
    tournaments: list[Listed] = []


async def games(visitor: Visitor) -> list[Game]:
    """For one player or two, in every version."""
    listed = await visitor.read("api/games", _Games)
    return [each for game in (*listed.games, *listed.matches) for each in (game, *game.earlier)]


async def today(visitor: Visitor) -> Today:
    return await visitor.read("api/events/today", Today)


async def entries_of(visitor: Visitor, path: str, logged: int) -> AsyncIterator[Listed]:
    """From a list of events or tournaments, of which the log has `logged`."""
    left = logged + MAX_BEYOND_THE_LOG
    for number in count(1):
        page = await visitor.read(path, _Page, {"page": number})
        if not (listed := (page.events + page.tournaments)[:left]):
            return
        left -= len(listed)
        for each in listed:
            yield each
