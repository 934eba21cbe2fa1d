"""What the log keeps of a player who was erased. Their leaves stay, under an alias that leads to nobody."""

import secrets
from typing import NamedTuple

from sqlalchemy import bindparam, select

from leaderboard.accepts.records import ERASED_PREFIX
from leaderboard.log import leaves, store
from leaderboard.log.aliases import PREFIX, SALT_BYTES
from leaderboard.log.store import PLAYERS
from leaderboard.storage import Connection, upsert

_LATEST = select(PLAYERS.c.stand_in, PLAYERS.c.erased_at).where(
    PLAYERS.c.key == bindparam("key"), PLAYERS.c.erased_at.is_not(None)
)


class Erasure(NamedTuple):
    stand_in: str
    """What the tables hold in place of the player."""
    at: int


def stand_in_for(alias: str) -> str:
    return ERASED_PREFIX + alias.removeprefix(PREFIX)


def log_erasure(db: Connection, player: str, at_ms: int) -> Erasure:
    """The player gets a new salt, so that nothing ties their later play to their earlier leaves."""
    alias = store.aliases(db).of_player(player)
    store.append(db, leaves.Erasure(player=alias, at=at_ms))
    erasure = Erasure(stand_in_for(alias), at_ms)
    row = {"salt": secrets.token_hex(SALT_BYTES), "stand_in": erasure.stand_in, "erased_at": at_ms}
    upsert(db, PLAYERS, {"key": store.player_key(store.alias_secret(db), player), **row})
    return erasure


def latest_erasure(db: Connection, player: str) -> Erasure | None:
    row = db.execute(_LATEST, {"key": store.player_key(store.alias_secret(db), player)}).first()
    return Erasure(*row) if row else None


def is_erased_since(db: Connection, player: str, at_ms: int) -> bool:
    erasure = latest_erasure(db, player)
    return erasure is not None and at_ms <= erasure.at
