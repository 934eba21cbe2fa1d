"""Puts each accepted try on its event's board."""

from dataclasses import dataclass

from msgspec.structs import replace
from sqlalchemy import select, update

from leaderboard.accepts.records import Record, Verdict
from leaderboard.boards import standings
from leaderboard.boards.board import TieBreaks
from leaderboard.competitions.events import public_log, store, tries
from leaderboard.competitions.events.event import Event
from leaderboard.competitions.events.schema import TRIES
from leaderboard.storage import Connection


@dataclass(frozen=True)
class EventProjection:
    game: str
    tie_breaks: TieBreaks

    @property
    def name(self) -> str:
        return f"{self.game} events"

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        verdict = record.verdict
        event = store.of_context(db, verdict.context) if verdict.context else None
        if event is None:
            return
        if event.final or not _post_the_try(db, event, verdict):
            public_log.log_uncounted(db, event.context, verdict.ticket_id)
        elif not tries.is_removed(db, event, verdict.wallet):
            standings.enter(db, replace(event.board, tie_breaks=self.tie_breaks), entry_id, record)


def _post_the_try(db: Connection, event: Event, verdict: Verdict) -> bool:
    store.lock_event(db, event.id)
    # Only a ticket that was issued while the event ran is stored as a try.
    is_the_try = TRIES.c.ticket_id == verdict.ticket_id
    state = db.scalar(select(TRIES.c.state).where(is_the_try).with_for_update())
    if state is None or (state in tries.GIVEN_BACK and tries.left(db, event, verdict.wallet) <= 0):
        return False
    db.execute(update(TRIES).where(is_the_try).values(state="posted"))
    return True
