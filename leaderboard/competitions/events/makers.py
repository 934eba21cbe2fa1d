"""What the maker of an event can do."""

from collections.abc import Mapping

from sqlalchemy import Select, select

from leaderboard.accepts import entries
from leaderboard.boards import standings
from leaderboard.catalog import Game
from leaderboard.competitions.events import public_log, store, tries
from leaderboard.competitions.events.event import Event, EventKind, new_context, new_id
from leaderboard.competitions.events.schema import EVENTS, REMOVED, TRIES
from leaderboard.competitions.events.terms import Terms, checked
from leaderboard.competitions.makers import By, Kind, check_may_make, own
from leaderboard.competitions.terms import DAY_MS
from leaderboard.storage import Connection, insert_new, lock
from leaderboard.web.problems import Problem

MAX_EDITS = 20
"""Each stays in the public log for good."""

_SAME_REQUEST = ("title", "game", "options", "ends_at", "tries", "listed")


def make(db: Connection, by: By, terms: Terms, games: Mapping[str, Game], now_ms: int) -> Event:
    """A request that is repeated gives the event that it made."""
    fields = checked(terms, games, now_ms)
    unfinished = unfinished_by(db, by, "community", now_ms)
    for event in unfinished:
        same_start = max(event.starts_at, now_ms) == fields["starts_at"]
        if same_start and all(getattr(event, name) == fields[name] for name in _SAME_REQUEST):
            return event
    check_may_make(
        db, by, "event", unfinished=len(unfinished), made_today=made_today(by, "community", now_ms)
    )
    event = Event(id=new_id(), context=new_context(), kind="community", maker=by, made_at=now_ms, **fields)
    store.add(db, event)
    return event


def unfinished_by(db: Connection, maker: By, kind: EventKind, now_ms: int) -> list[Event]:
    """No other write makes an event for this wallet until this one ends."""
    lock(db, f"events by {maker}")
    made = select(EVENTS).filter_by(maker=maker, kind=kind, cancelled=False)
    return store.find_all(db, made.where(EVENTS.c.ends_at > now_ms))


def made_today(maker: By, kind: EventKind, now_ms: int) -> Select[str]:
    return select(EVENTS.c.id).filter_by(maker=maker, kind=kind).where(EVENTS.c.made_at > now_ms - DAY_MS)


def edit(
    db: Connection, by: By, event_id: str, terms: Terms, games: Mapping[str, Game], now_ms: int
) -> Event:
    event = own(store.locked(db, event_id), by)
    if event.phase(now_ms) != "coming" or tries.any_given(db, event):
        raise Problem(409, "An event can be edited only before it starts.")
    if by is not None and len(public_log.logged_terms(db, event)) > MAX_EDITS:
        raise Problem(409, f"An event can be edited {MAX_EDITS} times. Cancel it, and make a new one.")
    fields = checked(terms, games, now_ms)
    if fields["in_a_room"] and public_log.was_listed(db, event):
        raise Problem(
            409, "This event was listed, so strangers may have its link. Make a new one for a room."
        )
    return store.change(db, event, **fields)


def cancel(db: Connection, by: By, event_id: str, now_ms: int) -> Event:
    event = own(store.locked(db, event_id), by)
    if event.phase(now_ms) in ("closing", "finished"):
        raise Problem(409, "This event is over, so it can no longer be cancelled.")
    return store.change(db, event, cancelled=True, ends_at=min(event.ends_at, now_ms))


def remove(db: Connection, by: By, event_id: str, wallet: str, now_ms: int) -> Event:
    """Take a participant off the board for good, and refuse their further tries."""
    lock(db, entries.LOCK)
    event = own(store.locked(db, event_id), by)
    if event.final:
        raise Problem(409, "This event's table is final.")
    if not db.scalar(select(TRIES.c.ticket_id).filter_by(wallet=wallet, context=event.context).limit(1)):
        raise Problem(404, "That player has not taken part in this event.")
    if insert_new(db, REMOVED, {"context": event.context, "wallet": wallet, "removed_at": now_ms}):
        public_log.log_removal(db, event.context, wallet, now_ms)
    standings.withdraw(db, event.board, wallet)
    return event


def feature(db: Connection, event_id: str, featured: bool) -> Event:
    event = store.locked(db, event_id)
    if featured and not (event.kind == "community" and event.listed):
        raise Problem(409, "Only a listed community event can be featured: the front page shows its link.")
    return store.change(db, event, featured=featured)


KIND = Kind(
    noun="event",
    terms=Terms,
    games=lambda catalog: catalog.solo,
    id_in=store.id_in,
    named=store.named,
    make=make,
    edit=edit,
    cancel=cancel,
    remove=remove,
)
