"""The leaves of the events that were made before the public log."""

from sqlalchemy import exists, select

from leaderboard.accepts import entries
from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.records import read_record
from leaderboard.accepts.tallies import POSITIONS
from leaderboard.boards.standings import PLACES
from leaderboard.competitions.events import public_log, store
from leaderboard.competitions.events.schema import EVENTS, REMOVED, TRIES, tally_name
from leaderboard.storage import Connection


def log_past_events(db: Connection) -> None:
    """Each as it stands, since an edit kept no earlier terms."""
    events = store.find_all(db, select(EVENTS).order_by(EVENTS.c.made_at, EVENTS.c.id))
    for event in events:
        public_log.log_terms(db, event)
    for context, wallet, at_ms in db.execute(select(REMOVED).order_by(REMOVED.c.removed_at)).all():
        public_log.log_removal(db, context, wallet, at_ms)
    contexts = {event.context for event in events}
    for game in sorted({event.game for event in events}):
        for entry_id in _passed_over(db, game):
            verdict = read_record(entries.find_records(db, [entry_id])[0]).verdict
            if verdict.context is not None and verdict.context in contexts:
                public_log.log_uncounted(db, verdict.context, verdict.ticket_id)


def _passed_over(db: Connection, game: str) -> list[int]:
    """The entries that the game's events have seen, and that stand on no board and are no posted try."""
    seen = select(POSITIONS.c.last_entry).filter_by(name=tally_name(game)).scalar_subquery()
    posted = exists().where(TRIES.c.ticket_id == ENTRIES.c.ticket_id, TRIES.c.state == "posted")
    placed = exists().where(PLACES.c.entry == ENTRIES.c.id)
    found = select(ENTRIES.c.id).where(ENTRIES.c.game == game, ENTRIES.c.id <= seen, ~posted, ~placed)
    return list(db.scalars(found.order_by(ENTRIES.c.id)))
