"""Each game's daily challenge. A day is stored, and its seed kept, only with its first ticket."""

import re
from collections.abc import Mapping
from datetime import date

from sqlalchemy import select

from leaderboard.boards.board import period_at
from leaderboard.catalog import Game
from leaderboard.competitions.events import store
from leaderboard.competitions.events.event import Event, draw_round, new_context
from leaderboard.competitions.events.schema import EVENTS, TRIES
from leaderboard.competitions.terms import DAY_MS
from leaderboard.storage import Connection
from leaderboard.web.problems import Problem

DAILY_TRIES = 3

_ID = re.compile(r"daily-(2[0-9]{3}-[0-9]{2}-[0-9]{2})-(.+)-([0-9]+)")


def daily_id(game: str, at_ms: int) -> str:
    return f"daily-{period_at('day', at_ms)}-{game.replace('/', '-')}"


def find_event(db: Connection, games: Mapping[str, Game], event_id: str, now_ms: int) -> Event:
    """Any event that is shown, a day that nobody has played among them."""
    if event := store.find(db, EVENTS.c.id == event_id, store.SHOWN):
        return event
    if not store.find(db, EVENTS.c.id == event_id) and (event := _unplayed(games, event_id, now_ms)):
        return event
    raise Problem(404, store.NO_SUCH_EVENT)


def streak(db: Connection, game: str, wallet: str, now_ms: int) -> int:
    """On how many days in a row the wallet has posted a try. Today may still be to come."""
    played = set(
        db.scalars(
            select(EVENTS.c.starts_at)
            .join(TRIES, TRIES.c.context == EVENTS.c.context)
            .where(TRIES.c.wallet == wallet, TRIES.c.state == "posted")
            .where(EVENTS.c.kind == "daily", EVENTS.c.game == game)
        )
    )
    today = now_ms - now_ms % DAY_MS
    latest, days = today if today in played else today - DAY_MS, 0
    while latest - days * DAY_MS in played:
        days += 1
    return days


def _unplayed(games: Mapping[str, Game], event_id: str, now_ms: int) -> Event | None:
    parts = _ID.fullmatch(event_id)
    if not (parts and (game := games.get(f"{parts[2]}/{parts[3]}"))):
        return None
    try:
        starts_at = (date.fromisoformat(parts[1]) - date(1970, 1, 1)).days * DAY_MS
    except ValueError:
        return None
    return Event(
        id=event_id,
        context=new_context(),
        kind="daily",
        title=f"Daily {game.title}",
        **draw_round(game, game.choose(game.daily_choice)),
        starts_at=starts_at,
        ends_at=starts_at + DAY_MS,
        tries=DAILY_TRIES,
        listed=True,
        made_at=now_ms,
        final=now_ms >= starts_at + DAY_MS,
    )
