"""Entries whose log an earlier entry has."""

from sqlalchemy import Column, bindparam, case, select, update

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.records import Verdict
from leaderboard.storage import Connection, Integer, Text, insert_new, table

LOGS = table(
    "logs",
    Column("log_hash", Text, primary_key=True),
    Column("accepted_at", Integer, primary_key=True),
    Column("entry", Integer, primary_key=True),
    clustered=True,
)

_SAME = select(LOGS.c.entry).where(LOGS.c.log_hash == bindparam("log_hash"))
_EARLIEST_TWO = _SAME.order_by(LOGS.c.accepted_at, LOGS.c.entry).limit(2)


def mark(db: Connection, entry_id: int, verdict: Verdict) -> int | None:
    """Note an entry's log, and mark the copies. Gives the entry, if any, that it shows up as one."""
    same = {"log_hash": verdict.log_hash}
    if not insert_new(db, LOGS, {"entry": entry_id, "accepted_at": verdict.accepted_at, **same}):
        return None
    original, *later = db.scalars(_EARLIEST_TWO, same)
    if original != entry_id:
        db.execute(update(ENTRIES).where(ENTRIES.c.id == entry_id).values(copy_of=original))
    elif later:
        # A cluster's feed is in order within a shard alone, so the original can arrive after its copies.
        copy_of = case((ENTRIES.c.id != original, original))
        db.execute(update(ENTRIES).where(ENTRIES.c.id.in_(_SAME)).values(copy_of=copy_of), same)
        return int(later[0])
    return None
