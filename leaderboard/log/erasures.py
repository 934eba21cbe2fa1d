"""The leaf of an erasure. The player's leaves stay, under an alias that leads to nobody."""

import secrets

from leaderboard.identity.erased import ERASED_PREFIX, PLAYERS, Erasure, alias_secret, player_key
from leaderboard.log import leaves, store
from leaderboard.log.aliases import PREFIX, SALT_BYTES
from leaderboard.storage import Connection, upsert


def stand_in_for(alias: str) -> str:
    return ERASED_PREFIX + alias.removeprefix(PREFIX)


def log_erasure(db: Connection, player: str, at_ms: int) -> Erasure:
    """The player gets a new salt, so that nothing ties their later play to their earlier leaves."""
    alias = store.aliases(db).of_player(player)
    store.append(db, leaves.Erasure(player=alias, at=at_ms))
    erasure = Erasure(stand_in_for(alias), at_ms)
    row = {"salt": secrets.token_hex(SALT_BYTES), "stand_in": erasure.stand_in, "erased_at": at_ms}
    upsert(db, PLAYERS, {"key": player_key(alias_secret(db), player), **row})
    return erasure
