"""A player who keeps leaving opponents without a game waits before being paired with a stranger again."""

from itertools import compress

from sqlalchemy import delete, select

from leaderboard.live.live_match import Services
from leaderboard.live.match import Match
from leaderboard.live.tables import NO_SHOWS
from leaderboard.storage import Connection, lock, upsert

FIRST_WAIT_MS = 60_000
"""After the second no-show. Each further one doubles it."""
LONGEST_WAIT_MS = 30 * 60_000
FORGET_AFTER_MS = 24 * 3_600_000
"""Without another no-show."""


def wait_ms(count: int) -> int:
    return min(FIRST_WAIT_MS << (count - 2), LONGEST_WAIT_MS) if count > 1 else 0


def note(services: Services, db: Connection, match: Match) -> None:
    """A listener. It hears of a match's end once, and of its call-off once."""
    now_ms = services.clock()
    if wallets := _to_blame(services, match):
        lock(db, "no-shows")
        db.execute(delete(NO_SHOWS).where(NO_SHOWS.c.last_at <= now_ms - FORGET_AFTER_MS))
    for wallet in wallets:
        count = (db.scalar(select(NO_SHOWS.c.count).filter_by(wallet=wallet)) or 0) + 1
        row = {"wallet": wallet, "count": count, "last_at": now_ms, "waits_until": now_ms + wait_ms(count)}
        upsert(db, NO_SHOWS, row)


def _to_blame(services: Services, match: Match) -> list[str]:
    # In turns, a player who never got one is not to blame.
    silent = [not seat.moves_made and number in match.owing for number, seat in enumerate(match.seats)]
    if match.status == "signing":
        blamed = [] if match.outcome.ending == "resigned" else silent
    elif match.origin.kind != "queue" or match.declined_by is not None:
        blamed = []
    elif match.aborted_by is not None:
        blamed = [seat == match.aborted_by and silent[seat] for seat in (0, 1)]
    else:
        blamed = services.absent_from(match) or []
    return list(compress(match.wallets, blamed))
