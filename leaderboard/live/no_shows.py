"""A player who keeps leaving opponents without a game waits before being paired with a stranger again."""

from sqlalchemy import delete, select

from leaderboard.live import ready_check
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
    if wallets := _to_blame(services, match, now_ms):
        lock(db, "no-shows")
        db.execute(delete(NO_SHOWS).where(NO_SHOWS.c.last_at <= now_ms - FORGET_AFTER_MS))
    for wallet in wallets:
        count = (db.scalar(select(NO_SHOWS.c.count).filter_by(wallet=wallet)) or 0) + 1
        row = {"wallet": wallet, "count": count, "last_at": now_ms, "waits_until": now_ms + wait_ms(count)}
        upsert(db, NO_SHOWS, row)


def _to_blame(services: Services, match: Match, now_ms: int) -> list[str]:
    if match.status == "signing":
        # In turns, a player who never got one is not to blame.
        owing = match.position.turn
        return [
            each.wallet
            for seat, each in enumerate(match.seats)
            if not each.moves_made and owing in (None, seat)
        ]
    lapsed = match.status == "called_off" and match.declined_by is None
    if not lapsed or match.origin.kind != "queue" or match.interrupted or match.held_up:
        return []
    if services.outages.excused_ms(match.ticket.received_at, now_ms):
        return []
    return [
        wallet for wallet, absent in zip(match.wallets, ready_check.absent_from(match), strict=True) if absent
    ]
