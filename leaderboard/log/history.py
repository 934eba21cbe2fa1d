"""Catch-up work: logs what a site had stored before it had a log, its entries and then its reviews.

A migration asks for it with a row in `tallies`, which says how far it has come and goes when it is done.
"""

from sqlalchemy import delete, func, select

from leaderboard.accepts import entries
from leaderboard.accepts.access import Contexts
from leaderboard.accepts.entries import ENTRIES, REVIEWS
from leaderboard.accepts.projections import POSITIONS
from leaderboard.accepts.records import read_record
from leaderboard.log import leaves, store, tree
from leaderboard.log.accepts import LogProjection
from leaderboard.log.reviews import log_review
from leaderboard.storage import Connection, upsert

NAME = "log history"
ENTRIES_A_WRITE = 2048
NO_COMPETITIONS = Contexts(lambda _db, _context: None, lambda _db, _context: [])
"""They came with the log."""


def log_some_of_the_past(db: Connection) -> bool:
    """Says whether there may be more."""
    after = db.scalar(select(POSITIONS.c.last_entry).filter_by(name=NAME).with_for_update())
    if after is None:
        return False
    unlogged = select(ENTRIES.c.id).where(ENTRIES.c.id > after).order_by(ENTRIES.c.id)
    if entry_ids := db.scalars(unlogged.limit(ENTRIES_A_WRITE)).all():
        aliases = store.aliases(db)
        for batch in entries.in_batches(db, entry_ids):
            records = map(read_record, entries.find_records(db, batch))
            store.append_all(
                db, (_projection(each.verdict.game).leaf_for(db, each, aliases) for each in records)
            )
        upsert(db, POSITIONS, {"name": NAME, "last_entry": entry_ids[-1]})
    else:
        _finish(db)
    tree.grow_fully(db)
    return bool(entry_ids)


def _finish(db: Connection) -> None:
    acts = select(REVIEWS.c.subject, REVIEWS.c.action, REVIEWS.c.reviewed_at).order_by(REVIEWS.c.id)
    for subject, action, at_ms in db.execute(acts).all():
        log_review(db, subject, action, at_ms)
    store.append(db, leaves.MeetingRule(version=2))
    latest = db.execute(select(ENTRIES.c.game, func.max(ENTRIES.c.id)).group_by(ENTRIES.c.game))
    upsert(db, POSITIONS, [{"name": _projection(game).name, "last_entry": last} for game, last in latest])
    db.execute(delete(POSITIONS).filter_by(name=NAME))


def _projection(game: str) -> LogProjection:
    return LogProjection(game, NO_COMPETITIONS)
