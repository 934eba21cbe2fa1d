"""The acts of a review, as both the desk and the command line make them."""

from collections.abc import Sequence
from typing import Literal, Self

from msgspec import Struct
from sqlalchemy import ColumnElement, func, select

from leaderboard.accepts import entries
from leaderboard.accepts.entries import VISIBLE
from leaderboard.competitions.tournaments import makers as tournament_makers
from leaderboard.competitions.tournaments import store as tournaments
from leaderboard.identity.players import stored_card, update_name
from leaderboard.moderation import marks, review
from leaderboard.moderation.notes import one_line
from leaderboard.moderation.subjects import Subject, find_subject, hidden_through
from leaderboard.storage import Connection, lock

Action = Literal[review.Action, "dismiss", "remove"]

_DONE = {"hide": "Hid", "restore": "Restored", "approve": "Approved", "unapprove": "Unapproved"}
_ALREADY = {
    "hide": "already hidden",
    "restore": "not itself hidden",
    "approve": "already approved",
    "unapprove": "not approved",
    "dismiss": "not in the queue",
}


class CannotAct(ValueError):
    """The message says why."""


class Act(Struct, frozen=True):
    action: Action
    subjects: tuple[Subject, ...]
    reason: str

    @classmethod
    def read(cls, db: Connection, action: Action, typed: Sequence[str], reason: str) -> Self:
        """Raises `NotFound` or `CannotAct`."""
        subjects = tuple(dict.fromkeys(find_subject(db, each) for each in typed))
        for subject in subjects:
            if action in ("approve", "unapprove") and subject.kind != "entry":
                raise CannotAct(f"Only an entry can be approved, and not the {subject.kind} {subject.name}.")
        kinds = [subject.kind for subject in subjects]
        if action == "remove" and (
            kinds != ["event", "wallet"] or not tournaments.named(db, subjects[0].name)
        ):
            raise CannotAct("Name a tournament, and then the player to take out of it.")
        return cls(action, subjects, one_line(reason))


def perform(db: Connection, act: Act, moderator: str | None, now_ms: int) -> list[str]:
    """Gives a sentence for each subject, which says what has become of it. Ladders wait for a rebuild."""
    lock(db, entries.LOCK)
    if act.action == "remove":
        return [_remove(db, act, moderator, now_ms)]
    changes = []
    for subject in act.subjects:
        if act.action == "dismiss":
            if changed := marks.close(db, subject.name):
                review.note(db, review.Decision(now_ms, act.action, subject.name, act.reason, moderator))
        else:
            changed = review.decide(db, subject.name, act.action, act.reason, now_ms, moderator)
        if act.action in ("hide", "approve"):
            marks.close(db, subject.name)
        if subject.kind == "card" and stored_card(db, subject.wallets[0]):
            update_name(db, subject.wallets[0], held=False)  # Somebody has now looked at it.
        changes.append(changed)
    return [_outcome(db, act.action, *each) for each in zip(act.subjects, changes, strict=True)]


def _remove(db: Connection, act: Act, moderator: str | None, now_ms: int) -> str:
    named, player = act.subjects
    tournament = tournaments.locked(db, tournaments.id_in(named.name))
    entrant = tournaments.entrant(db, tournament, player.name)
    if entrant and entrant.status == "removed":
        return f"No change: {player.name} is already out of “{tournament.title}”."
    tournament_makers.remove(db, None, tournament.id, player.name, now_ms)
    review.note(db, review.Decision(now_ms, "remove", player.name, f"{named.name}: {act.reason}", moderator))
    return f"Took {player.name} out of “{tournament.title}”."


def _outcome(db: Connection, action: Action, subject: Subject, changed: bool) -> str:
    others = " and ".join(hidden_through(db, subject)) if action == "restore" else ""
    stays = f" It stays hidden until you restore {others}." if others else ""
    if not changed:
        return f"No change: {subject.name} is {_ALREADY[action]}.{stays}"
    if action == "dismiss":
        return f"Took {subject.name} off the queue."
    if stays:
        return f"Undid the hiding of {subject.name} itself.{stays}"
    return f"{_DONE[action]} {subject.name}.{_reach(db, action, subject)}"


def _reach(db: Connection, action: Action, subject: Subject) -> str:
    if subject.kind == "event":
        return f" It is the event “{subject.title}”."
    if subject.kind in ("card", "room") or action not in ("hide", "restore"):
        return ""

    def count(*conditions: ColumnElement[bool]) -> int:
        return db.scalar(select(func.count()).where(review.entries_of(subject.name), *conditions)) or 0

    staying = count(~VISIBLE) if action == "restore" else 0
    rest = f" Still hidden by other reviews: {staying}." if staying else ""
    return f" Entries affected: {count() - staying}.{rest}"
