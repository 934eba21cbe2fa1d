"""Whether a log that is put back, from a backup or by a failover, may go on, or must begin anew.

The lost site may have signed leaves that the backup lacks, and other leaves at their indexes would conflict
with its checkpoints. So the log keeps its origin only where the last checkpoint is known, and is in it.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import select

from leaderboard.log import leaves, notes, store, tree
from leaderboard.log.notes import BadNote, Checkpoint
from leaderboard.log.witness import Witness
from leaderboard.storage import Connection, Database, StorageError, has_table

GOES_ON = "The public log lost nothing, and goes on."
LOST = "had leaves that are now lost"
COPIED = "may have gone on in another copy of this site"
RECENT_LEAVES = 1024


def last_checkpoint(replaced: Database) -> str | None:
    """That of a site which is about to be replaced, if it can still be read and is no copy."""
    with suppress(StorageError):
        if replaced.exists():
            with replaced.transaction(write=False) as db:
                if has_table(db, store.HEAD.name) and not Witness(replaced).doubts(tree.checkpoint(db).size):
                    return tree.signed_checkpoint(db)
    return None


def after_restore(db: Connection, replaced: str | None, given: str | None, now_ms: int) -> str:
    """Gives what to tell the operator. Raises `BadNote` where the given checkpoint is not this log's."""
    known = _own(db, replaced) + ([notes.open_checkpoint(given, tree.key(db))] if given is not None else [])
    at_backup = tree.checkpoint(db)
    tree.grow_fully(db)
    if lost := _lost(db, known):
        return begin_anew(db, lost, now_ms)
    if {each.origin for each in known} == {at_backup.origin} and max(known).size >= at_backup.size:
        return GOES_ON
    return begin_anew(db, "may have had leaves that this backup lacks", now_ms)


def after_copy(db: Connection, source: Witness, replaced: str | None, now_ms: int) -> str:
    """The log moves from a stopped site. It goes on unless it has gone further, or may have, elsewhere."""
    known, stored = _own(db, replaced), tree.checkpoint(db)
    tree.grow_fully(db)
    doubt = _lost(db, known)
    if not doubt and source.doubts(stored.size) and stored.origin not in {each.origin for each in known}:
        doubt = COPIED
    source.hand_over()
    return begin_anew(db, doubt, now_ms) if doubt else GOES_ON


def was_rolled_back(db: Connection, known: Sequence[Checkpoint]) -> bool:
    """Whether the database lacks a checkpoint that it once had, and no new log has begun for that."""
    stored = tree.checkpoint(db)
    origins = {each.origin for each in known if each != stored and _lost(db, [each])}
    return any(origin == stored.origin or not _has_just_ended(db, origin) for origin in origins)


def _has_just_ended(db: Connection, origin: str) -> bool:
    recent = select(store.LEAVES.c.leaf).order_by(store.LEAVES.c.position.desc()).limit(RECENT_LEAVES)
    found = map(leaves.decode, db.scalars(recent).all())
    return any(isinstance(leaf, leaves.NewLog) and leaf.earlier_origin == origin for leaf in found)


def _own(db: Connection, note: str | None) -> list[Checkpoint]:
    with suppress(BadNote):
        return [notes.open_checkpoint(note, tree.key(db))] if note else []
    return []


def _lost(db: Connection, known: Sequence[Checkpoint]) -> str | None:
    size = tree.checkpoint(db).size
    if any(each.size > size or tree.root_at(db, each.size) != each.root for each in known):
        return LOST
    return None


def begin_anew(db: Connection, why: str, now_ms: int) -> str:
    earlier, size, _ = tree.checkpoint(db)
    origin = f"{tree.key(db).name}/{secrets.token_hex(4)}"
    tree.sign(db, origin, size)
    store.append(db, leaves.NewLog(earlier_origin=earlier, origin=origin, at=now_ms))
    tree.grow_fully(db)
    return (
        f"The public log {why}, so a new log begins: {origin}. It keeps the key and the first {size:,} "
        "leaves. An audit with --since a later checkpoint will fail."
    )
