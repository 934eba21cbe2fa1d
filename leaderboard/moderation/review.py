"""Hiding, restoring and approving, with the history of it all. Nothing is ever deleted."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from sqlalchemy import ColumnElement, Select, delete, insert, or_, select

from leaderboard.accepts import entries
from leaderboard.accepts.entries import APPROVED, ENTRIES, REVIEWS
from leaderboard.boards import standings
from leaderboard.identity.hidden import HIDDEN
from leaderboard.log.reviews import log_review
from leaderboard.ratings.ladder import Ladder
from leaderboard.storage import Connection, insert_new, lock

Action = Literal["hide", "restore", "approve", "unapprove"]


class Decision(Struct):
    reviewed_at: int
    action: str
    subject: str
    reason: str
    moderator: str | None


def decide(
    db: Connection,
    subject: str,
    action: Action,
    reason: str,
    now_ms: int,
    moderator: str | None = None,
) -> bool:
    """Change what counts, and tell the public log. Says no where the subject was so already."""
    lock(db, entries.LOCK)
    table = HIDDEN if action in ("hide", "restore") else APPROVED
    if action in ("hide", "approve"):
        changed = insert_new(db, table, {"subject": subject})
    else:
        changed = db.execute(delete(table).filter_by(subject=subject)).rowcount == 1
    if not changed:
        return False
    note(db, Decision(now_ms, action, subject, reason, moderator))
    log_review(db, subject, action, now_ms)
    touched = select(ENTRIES.c.game, ENTRIES.c.wallet, ENTRIES.c.opponent.is_not(None))
    rows = db.execute(touched.where(entries_of(subject)).distinct()).all()
    for wallet in {wallet for _, wallet, is_a_match in rows if not is_a_match}:
        standings.reconsider(db, wallet)
    if table is HIDDEN:  # One result moves the ratings of all who met either player later.
        for game in sorted({game for game, _, is_a_match in rows if is_a_match}):
            Ladder(game).outdate(db)
    return True


def entries_of(subject: str) -> ColumnElement[bool]:
    """Holds for the entry with this ticket id, or for those that this wallet played in."""
    return or_(*(ENTRIES.c[name] == subject for name in ("ticket_id", "wallet", "opponent")))


def note(db: Connection, decision: Decision) -> None:
    db.execute(insert(REVIEWS), {name: getattr(decision, name) for name in Decision.__struct_fields__})


def history(db: Connection) -> list[Decision]:
    return [Decision(*row) for row in db.execute(_decisions().order_by(REVIEWS.c.id))]


def latest(db: Connection, count: int, skip: int = 0, about: Sequence[str] = ()) -> list[Decision]:
    """The newest first. With no subjects in `about`, those of all."""
    chosen = _decisions().where(REVIEWS.c.subject.in_(about)) if about else _decisions()
    return [
        Decision(*row) for row in db.execute(chosen.order_by(REVIEWS.c.id.desc()).limit(count).offset(skip))
    ]


def _decisions() -> Select[*tuple[Any, ...]]:
    return select(*(REVIEWS.c[name] for name in Decision.__struct_fields__))
