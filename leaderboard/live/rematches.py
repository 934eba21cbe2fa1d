"""Another match between the two players of one that has ended, with the seats exchanged."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import select

from leaderboard import storage
from leaderboard.identity.players import find_player
from leaderboard.live import store
from leaderboard.live.connection import Connection
from leaderboard.live.invitations import REMATCH, Invitation, match_of
from leaderboard.live.match import StoredMatch
from leaderboard.live.messages import Rematch
from leaderboard.live.refusal import Refused
from leaderboard.live.tables import MATCHES, WAITERS
from leaderboard.storage import Database, StorageError

NOT_FOUND = "Only the two players of a match that has ended can ask for its rematch."
OVER = "That rematch has been played."
RETRY_S = 1


def find(db: storage.Connection, game: str, match_id: str, wallet: str) -> Invitation:
    """The inviter, who gets the first seat, is whoever had the second."""
    state = db.scalar(select(MATCHES.c.state).filter_by(id=match_id, game=game))
    match = store.decode(state) if state else None
    if not (match and wallet in match.wallets and match.has_ended):
        raise Refused("not_found", NOT_FOUND, final=True)
    rematch = _as_it_stands(db, match)
    if rematch.status not in (None, "ready_check", "playing"):
        raise Refused("rematch_over", OVER, final=True)
    return Invitation(REMATCH + match_id, find_player(db, match.wallets[1]), rematch.match_id)


def announce(db: storage.Connection, match: StoredMatch) -> None:
    """A listener. Those at the earlier match's result hear that its rematch is off, or over."""
    if match.origin.kind == "rematch":
        storage.publish(db, f"{REMATCH}{match.origin.id}", "")


@contextmanager
def told_to(connection: Connection, database: Database, match: StoredMatch) -> Iterator[None]:
    """Keep a page up to date on a match's rematch. Its invitation's id is the channel for that."""
    news = asyncio.Event()

    async def tell() -> None:
        while await news.wait():
            news.clear()
            try:
                connection.send(await database.read(_as_it_stands, match))
            except StorageError:
                await asyncio.sleep(RETRY_S)
                news.set()

    unsubscribe = database.subscribe(REMATCH + match.id, lambda _: news.set(), news.set)
    news.set()
    telling = asyncio.create_task(tell())
    try:
        yield
    finally:
        telling.cancel()
        unsubscribe()


def _as_it_stands(db: storage.Connection, match: StoredMatch) -> Rematch:
    wallets = set(db.scalars(select(WAITERS.c.wallet).filter_by(invitation_id=REMATCH + match.id)))
    made = select(MATCHES.c.id, MATCHES.c.status).where(MATCHES.c.id.in_(match_of(REMATCH + match.id)))
    match_id, status = db.execute(made).first() or (None, None)
    return Rematch(waiting=[each in wallets for each in match.wallets], match_id=match_id, status=status)
