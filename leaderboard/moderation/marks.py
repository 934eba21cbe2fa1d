"""The queue. A mark says why something deserves a look, and changes nothing by itself."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, exists, func, select, update

from leaderboard.accepts.entries import ENTRIES, VISIBLE
from leaderboard.identity.hidden import HIDDEN
from leaderboard.moderation.schema import MARKS
from leaderboard.storage import Connection, insert_new

Kind = Literal["top_place", "report", "held_name", "odd_signals", "near_copy", "staged"]

WAITING = (
    MARKS.c.open
    & ~exists().where(HIDDEN.c.subject == MARKS.c.subject)
    & ~exists().where(ENTRIES.c.ticket_id == MARKS.c.subject, ~VISIBLE)
)
"""Holds for a mark that nobody has dealt with, while its subject is shown."""


class Mark(Struct):
    subject: str
    kind: Kind
    source: str
    """No two marks of a kind have the same."""
    detail: str
    marked_at: int
    related: str | None = None
    """Another subject to look at: the original of a copy, or a reporter."""


def add(db: Connection, mark: Mark) -> None:
    insert_new(db, MARKS, asdict(mark) | {"open": True})


def close(db: Connection, subject: str) -> bool:
    """Says whether it had an open mark."""
    return db.execute(update(MARKS).filter_by(subject=subject, open=True).values(open=False)).rowcount > 0


def waiting(db: Connection, count: int, skip: int = 0, kind: Kind | None = None) -> list[str]:
    """The subjects in the queue, the latest to be marked first."""
    subjects = select(MARKS.c.subject).where(*_waiting(kind)).group_by(MARKS.c.subject)
    return list(db.scalars(subjects.order_by(func.max(MARKS.c.id).desc()).limit(count).offset(skip)))


def count_waiting(db: Connection, kind: Kind | None = None) -> int:
    return db.scalar(select(func.count(MARKS.c.subject.distinct())).where(*_waiting(kind))) or 0


def open_marks(db: Connection, subjects: Sequence[str]) -> list[Mark]:
    """In the order of their subjects."""
    found = select(*(MARKS.c[name] for name in Mark.__struct_fields__)).order_by(MARKS.c.id)
    marks = [Mark(*row) for row in db.execute(found.where(MARKS.c.subject.in_(subjects), MARKS.c.open))]
    order = {subject: number for number, subject in enumerate(subjects)}
    return sorted(marks, key=lambda mark: order[mark.subject])


def _waiting(kind: Kind | None) -> list[ColumnElement[bool]]:
    return [WAITING, MARKS.c.kind == kind] if kind else [WAITING]
