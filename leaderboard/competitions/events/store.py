"""Events as they are stored and found."""

from typing import Any
from urllib.parse import unquote

import msgspec
from sqlalchemy import ColumnElement, Select, and_, exists, or_, select, update

from leaderboard.accepts.access import EventFacts
from leaderboard.accepts.entries import ENTRIES, NOT_HIDDEN
from leaderboard.competitions.events import public_log
from leaderboard.competitions.events.event import Event
from leaderboard.competitions.events.schema import EVENTS
from leaderboard.identity.hidden import HIDDEN
from leaderboard.storage import Connection, insert_new, lock
from leaderboard.web.problems import Problem

NO_SUCH_EVENT = "There is no such event. Its link may be cut short, or a review may have hidden it."

SHOWN = and_(
    ~exists().where(HIDDEN.c.subject.in_([EVENTS.c.context, EVENTS.c.maker])),
    or_(EVENTS.c.source.is_(None), exists().where(ENTRIES.c.ticket_id == EVENTS.c.source, NOT_HIDDEN)),
)
"""Holds for an event unless a review hides it, its maker, or the entry that it asks to beat."""


def id_in(typed: str) -> str:
    """An event's id, from itself or from its link."""
    path = unquote(typed).strip().rpartition("#")[2].partition("?")[0]
    return path.rstrip("/.,;:!)>").rpartition("/")[2].lower()


def add(db: Connection, event: Event) -> None:
    """Store an event, unless its id is taken."""
    if insert_new(db, EVENTS, _row(event)):
        public_log.log_terms(db, event)


def change(db: Connection, event: Event, **fields: Any) -> Event:
    changed = msgspec.structs.replace(event, **fields)
    row = _row(changed)
    db.execute(update(EVENTS).filter_by(id=event.id).values({name: row[name] for name in fields}))
    if msgspec.structs.replace(changed, featured=event.featured) != event:
        public_log.log_terms(db, changed)
    return changed


def find_all(db: Connection, query: Select[Any]) -> list[Event]:
    rows = db.execute(query).mappings()
    return [Event(**{**row, "options": msgspec.json.decode(row["options"])}) for row in rows]


def find(db: Connection, *conditions: ColumnElement[bool]) -> Event | None:
    return next(iter(find_all(db, select(EVENTS).where(*conditions).limit(1))), None)


def of_context(db: Connection, context: str) -> Event | None:
    return find(db, EVENTS.c.context == context)


def named(db: Connection, typed: str) -> Event | None:
    """For an operator: by its link, id or context, and whether or not it is hidden."""
    return find(db, or_(EVENTS.c.id == id_in(typed), EVENTS.c.context == typed.strip()))


def facts(db: Connection, context: str) -> EventFacts | None:
    event = of_context(db, context)
    return facts_of(event) if event else None


def facts_of(event: Event) -> EventFacts:
    unlisted_id = None if event.listed else event.id
    return EventFacts(public_log.setup_text(event), event.is_open_to_view, unlisted_id, event.room, event.id)


def locked(db: Connection, event_id: str) -> Event:
    """An event that is shown, which no other write can change or give a ticket for until this one ends.

    A write that needs `entries.LOCK` too takes that first.
    """
    lock_event(db, event_id)
    if event := find(db, EVENTS.c.id == event_id, SHOWN):
        return event
    raise Problem(404, NO_SUCH_EVENT)


def lock_event(db: Connection, event_id: str) -> None:
    lock(db, f"event {event_id}")


def _row(event: Event) -> dict[str, Any]:
    return msgspec.structs.asdict(event) | {"options": msgspec.json.encode(event.options).decode()}
