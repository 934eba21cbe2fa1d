"""Logs what a site had stored before it had a log: its entries first, and then all that bears on them."""

from collections.abc import Callable

from sqlalchemy import func, select

from leaderboard.accepts import entries
from leaderboard.accepts.access import Contexts
from leaderboard.accepts.entries import ENTRIES, REVIEWS
from leaderboard.accepts.records import read_record
from leaderboard.accepts.tallies import POSITIONS
from leaderboard.log import leaves, store, tree
from leaderboard.log.accepts import LogTally
from leaderboard.log.reviews import log_review
from leaderboard.storage import Connection, Schema, upsert

ENTRIES_AT_ONCE = 2048


def schema(contexts: Contexts, log_events: Callable[[Connection], None]) -> Schema:
    """It has no tables, and comes after every group that it reads."""

    def log_the_past(db: Connection) -> None:
        _log_entries(db, {game: LogTally(game, contexts) for game in _counted_games(db)})
        log_events(db)
        acts = select(REVIEWS.c.subject, REVIEWS.c.action, REVIEWS.c.reviewed_at).order_by(REVIEWS.c.id)
        for subject, action, at_ms in db.execute(acts).all():
            log_review(db, subject, action, at_ms)
        store.append(db, leaves.MeetingRule(version=2))
        tree.grow_fully(db)

    return Schema("log history", on_create=log_the_past)


def _counted_games(db: Connection) -> set[str]:
    """Any other game is logged once the site serves it. The tally of its events has a position even so."""
    tallies = (name.partition(" ") for name in db.scalars(select(POSITIONS.c.name)))
    return {game for game, _, kind in tallies if kind != "events"}


def _log_entries(db: Connection, tallies: dict[str, LogTally]) -> None:
    aliases, last = store.aliases(db), db.scalar(select(func.max(ENTRIES.c.id))) or 0
    counted = select(ENTRIES.c.id).where(ENTRIES.c.game.in_(tallies)).order_by(ENTRIES.c.id)
    for after in range(0, last, ENTRIES_AT_ONCE):
        entry_ids = db.scalars(counted.where(ENTRIES.c.id.between(after + 1, after + ENTRIES_AT_ONCE))).all()
        for batch in entries.in_batches(db, entry_ids):
            records = map(read_record, entries.find_records(db, batch))
            store.append_all(db, (tallies[each.verdict.game].leaf_for(db, each, aliases) for each in records))
        tree.grow_fully(db)
    upsert(db, POSITIONS, [{"name": tally.name, "last_entry": last} for tally in tallies.values()])
