"""A player's report of an entry, a card or an event. It only puts a mark in the queue."""

from typing import Literal

from sqlalchemy import ColumnElement, delete, func, select

from leaderboard.identity.hidden import is_hidden
from leaderboard.moderation import marks
from leaderboard.moderation.marks import WAITING, Mark
from leaderboard.moderation.notes import one_line
from leaderboard.moderation.schema import MARKS
from leaderboard.moderation.subjects import find_subject
from leaderboard.storage import Connection, lock
from leaderboard.web.problems import Problem

MAX_NOTE_CHARACTERS = 200
MAX_OPEN_BY_A_WALLET = 20
MAX_OPEN_ON_A_SUBJECT = 20

Ground = Literal["script", "copy", "staged", "offensive", "other"]
_GROUNDS: dict[Ground, str] = {
    "script": "Looks like a script",
    "copy": "Looks like a copy",
    "staged": "Looks staged",
    "offensive": "Offensive",
    "other": "Something else",
}


def report(db: Connection, reporter: str, typed: str, ground: Ground, note: str, now_ms: int) -> None:
    """A wallet's second report of one subject takes the place of its first."""
    if len(note := one_line(note)) > MAX_NOTE_CHARACTERS:
        raise Problem(400, f"A note has at most {MAX_NOTE_CHARACTERS} characters.")
    if is_hidden(db, reporter):
        raise Problem(403, "A moderator has hidden this account, so it can report nothing.")
    subject = find_subject(db, typed).name
    source = f"{reporter} {subject}"
    lock(db, "reports")
    db.execute(delete(MARKS).filter_by(kind="report", source=source))
    if _count_open(db, MARKS.c.related == reporter) >= MAX_OPEN_BY_A_WALLET:
        raise Problem(409, f"{MAX_OPEN_BY_A_WALLET} of your reports wait for a moderator. Try again later.")
    if _count_open(db, MARKS.c.subject == subject) >= MAX_OPEN_ON_A_SUBJECT:
        raise Problem(409, "Many players have reported this already, and it waits for a moderator.")
    detail = f"{_GROUNDS[ground]}: “{note}”" if note else f"{_GROUNDS[ground]}."
    marks.add(db, Mark(subject, "report", source, detail, now_ms, related=reporter))


def _count_open(db: Connection, condition: ColumnElement[bool]) -> int:
    return db.scalar(select(func.count()).where(MARKS.c.kind == "report", condition, WAITING)) or 0
