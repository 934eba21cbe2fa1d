"""The rules of the site's game folders: the leaf that pins each, and its files as an audit downloads them."""

from collections.abc import AsyncIterator

import msgspec
from sqlalchemy import select

from leaderboard.catalog.folder import Folder
from leaderboard.log import leaves, store
from leaderboard.storage import Connection, lock

PART_BYTES = 192 * 1024


class FilePart(msgspec.Struct):
    """A line of a download. A file is its parts in order."""

    name: str
    data: bytes


def pin(db: Connection, game: str, rules_hash: str) -> None:
    """Log a game's rules, unless its latest leaf has them."""
    lock(db, "log")
    leaf, about = leaves.Rules(game=game, rules_hash=rules_hash), f"rules of {game}"
    queued = select(store.QUEUE.c.leaf).filter_by(about=about).order_by(store.QUEUE.c.id.desc())
    logged = select(store.LEAVES.c.leaf).filter_by(about=about).order_by(store.LEAVES.c.position.desc())
    if (db.scalar(queued.limit(1)) or db.scalar(logged.limit(1))) != leaves.encode(leaf):
        store.append(db, leaf, about)


async def lines_of(folder: Folder) -> AsyncIterator[list[bytes]]:
    for name, data in folder.rule_files().items():
        for start in range(0, len(data) or 1, PART_BYTES):
            yield [msgspec.json.encode(FilePart(name, data[start : start + PART_BYTES]))]
