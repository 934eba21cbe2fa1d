"""Keeps a mark in the queue for each card that the word lists hold from view."""

import asyncio
from contextlib import suppress

from sqlalchemy import delete, select

from leaderboard.identity.names import NAMES
from leaderboard.identity.players import CARD_PREFIX
from leaderboard.moderation import marks
from leaderboard.moderation.marks import Mark
from leaderboard.moderation.schema import MARKS
from leaderboard.runtime.clock import Clock
from leaderboard.storage import Connection, Database, StorageError

POLL_S = 5
DETAIL = "The card has a listed word, and is not shown. Dismiss this to show it."


async def keep_marking(database: Database, clock: Clock) -> None:
    while True:
        await asyncio.sleep(POLL_S)
        with suppress(StorageError):
            await mark(database, clock)


async def mark(database: Database, clock: Clock) -> None:
    if any(await database.read(_unsettled)):
        await database.write(_settle, clock())


def _unsettled(db: Connection) -> tuple[set[str], set[str]]:
    """The players who lack the mark, and those who have it for a card that is gone."""
    held = set(db.scalars(select(NAMES.c.wallet).filter_by(held=True)))
    marked = set(db.scalars(select(MARKS.c.source).filter_by(kind="held_name", open=True)))
    return held - marked, marked - held


def _settle(db: Connection, now_ms: int) -> None:
    unmarked, outdated = _unsettled(db)
    for wallet in unmarked | outdated:
        db.execute(delete(MARKS).filter_by(kind="held_name", source=wallet))
    for wallet in sorted(unmarked):
        marks.add(db, Mark(CARD_PREFIX + wallet, "held_name", wallet, DETAIL, now_ms))
