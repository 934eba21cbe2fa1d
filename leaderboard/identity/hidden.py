"""What a review has hidden: a wallet, a card, an entry, a competition or a room's title."""

from sqlalchemy import Column, bindparam, select

from leaderboard.storage import Connection, Text, table

ROOM_PREFIX = "room:"
"""Before a room's code, it names that room's title to a review."""

HIDDEN = table("hidden", Column("subject", Text, primary_key=True), clustered=True)

_IS_HIDDEN = select(HIDDEN).where(HIDDEN.c.subject == bindparam("subject"))


def is_hidden(db: Connection, subject: str) -> bool:
    """Whether a review has hidden this very subject, such as a wallet or the entry with this ticket id."""
    return db.scalar(_IS_HIDDEN, {"subject": subject}) is not None
