"""Who was erased, and when. A player is looked up by a keyed hash, since their wallet is no longer kept."""

import hmac
from typing import NamedTuple

from sqlalchemy import Column, bindparam, select, text

from leaderboard.storage import Blob, Connection, Integer, Text, table

ERASED_PREFIX = "deleted:"
"""Begins the name that stands in for a player who was erased."""

# The players whose salt does not come from the secret: those whom a leaf of format 1 names, and the erased.
PLAYERS = table(
    "log_players",
    Column("key", Blob, primary_key=True),
    Column("salt", Text, nullable=False),
    Column("stand_in", Text),
    Column("erased_at", Integer),
    clustered=True,
)

_ALIAS_SECRET = text("SELECT alias_secret FROM log_head")  # It is made with the public log's key.
_LATEST = select(PLAYERS.c.stand_in, PLAYERS.c.erased_at).where(
    PLAYERS.c.key == bindparam("key"), PLAYERS.c.erased_at.is_not(None)
)


class Erasure(NamedTuple):
    stand_in: str
    """What the tables hold in place of the player."""
    at: int


def is_erased(player: str) -> bool:
    return player.startswith(ERASED_PREFIX)


def latest_erasure(db: Connection, player: str) -> Erasure | None:
    row = db.execute(_LATEST, {"key": player_key(alias_secret(db), player)}).first()
    return Erasure(*row) if row else None


def is_erased_since(db: Connection, player: str, at_ms: int) -> bool:
    erasure = latest_erasure(db, player)
    return erasure is not None and at_ms <= erasure.at


def alias_secret(db: Connection) -> bytes:
    return bytes(db.execute(_ALIAS_SECRET).scalar_one())


def player_key(secret: bytes, player: str) -> bytes:
    """No text begins with that byte, so a key is never the source of a salt."""
    return hmac.digest(secret, b"\xff" + player.encode(), "sha256")
