"""The log's tables, and the way into them.

A leaf is queued by the write that it tells of, so neither can be without the other. `tree.py` then gives it
its index.
"""

from collections.abc import Iterable
from functools import cache

from sqlalchemy import Column, Index, bindparam, insert, select

from leaderboard.identity.erased import PLAYERS, alias_secret, player_key
from leaderboard.log import leaves
from leaderboard.log.aliases import Aliases, is_wallet, salt_from
from leaderboard.storage import Blob, Connection, Integer, Packed, Text, serial_id, table

# One row. `checkpoint` is the latest, and is stored by the write that grows the tree.
HEAD = table(
    "log_head",
    Column("key_name", Text, nullable=False),
    Column("key_seed", Blob, nullable=False),
    Column("alias_secret", Blob, nullable=False),
    Column("checkpoint", Text, nullable=False),
)
# `about` is the plain ticket id or context of a leaf that has a record or salts. It is no part of the leaf.
QUEUE = table("log_queue", serial_id(), Column("leaf", Blob, nullable=False), Column("about", Text))
LEAVES = table(
    "log_leaves",
    Column("position", Integer, primary_key=True),
    Column("leaf", Packed, nullable=False),
    Column("about", Text),
    Index("log_leaves_by_subject", "about"),
)
TILES = table(
    "log_tiles",
    Column("level", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("hashes", Blob, nullable=False),
)


_ENQUEUE = insert(QUEUE)
_SALT = select(PLAYERS.c.salt).where(PLAYERS.c.key == bindparam("key"))


def append(db: Connection, leaf: leaves.Leaf, about: str | None = None) -> None:
    """Log a leaf if this write commits. It takes no lock: writes that share one are logged in their order."""
    append_all(db, [(leaf, about)])


def append_all(db: Connection, pairs: Iterable[tuple[leaves.Leaf, str | None]]) -> None:
    if rows := [{"leaf": leaves.encode(leaf), "about": about} for leaf, about in pairs]:
        db.execute(_ENQUEUE, rows)


def aliases(db: Connection) -> Aliases:
    """For use within this transaction."""
    secret = alias_secret(db)

    @cache
    def salt(name: str) -> str:
        is_a_player = is_wallet(name) or name.startswith("user:")
        stored = db.scalar(_SALT, {"key": player_key(secret, name)}) if is_a_player else None
        return stored or salt_from(secret, name)

    return Aliases(salt)
