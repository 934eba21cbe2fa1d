"""Each game's daily challenge. A day is stored, and its seed kept, only with its first ticket."""

import re
import secrets
from collections.abc import Collection, Mapping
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

_ID = re.compile(r"daily-(2[0-9]{3}-[0-9]{2}-[0-9]{2})-(.+)-([0-9]+)")


def daily_id(game: str, at_ms: int) -> str:
    return f"daily-{period_at('day', at_ms)}-{game.replace('/', '-')}"


def find_event(db: Connection, games: Mapping[str, Game], event_id: str, now_ms: int) -> Event:
    """Any event that is shown, a day that nobody has played among them."""
    if event := store.find(db, EVENTS.c.id == event_id, store.SHOWN):
        return event
    if not store.find(db, EVENTS.c.id == event_id) and (event := unplayed(games, event_id, now_ms)):
        return event
    raise Problem(404, store.NO_SUCH_EVENT)


def streaks(db: Connection, games: Collection[str], wallet: str, now_ms: int) -> dict[str, int]:
    """In each game, on how many days in a row the wallet has posted a try. Today may still be to come."""
    days = (
        select(EVENTS.c.game, EVENTS.c.starts_at)
        .join(TRIES, TRIES.c.context == EVENTS.c.context)
        .where(TRIES.c.wallet == wallet, TRIES.c.state == "posted")
        .where(EVENTS.c.kind == "daily", EVENTS.c.game.in_(games))
    )
    played, today = set(map(tuple, db.execute(days))), now_ms - now_ms % DAY_MS
    found = dict.fromkeys(games, 0)
    for game in found:
        latest = today if (game, today) in played else today - DAY_MS
        while (game, latest - found[game] * DAY_MS) in played:
            found[game] += 1
    return found


def unplayed(games: Mapping[str, Game], event_id: str, now_ms: int) -> Event | None:
    parts = _ID.fullmatch(event_id)
    if not (parts and (game := games.get(f"{parts[2]}/{parts[3]}")) and game.daily) or game.archived:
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
        tries=game.daily.tries,
        secret=secrets.token_hex(32) if game.daily.shared else None,
        listed=True,
        made_at=now_ms,
        final=now_ms >= starts_at + DAY_MS,
    )
