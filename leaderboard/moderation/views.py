"""What the desk shows. Unlike the public's pages, it has what is hidden, and the rounds of running events."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace
from sqlalchemy import func, select

from leaderboard.accepts.entries import APPROVED, ENTRIES, REVIEWS
from leaderboard.accepts.records import read_record
from leaderboard.competitions.tournaments.pairing import CONTEXT_PREFIX
from leaderboard.competitions.tournaments.schema import ENTRANTS, TOURNAMENTS
from leaderboard.competitions.tournaments.store import id_in
from leaderboard.competitions.tournaments.tournament import UNFINISHED
from leaderboard.identity.hidden import is_hidden
from leaderboard.identity.players import CARD_PREFIX, Player, find_player, find_players, stored_card
from leaderboard.moderation import marks, review, scanner
from leaderboard.moderation.marks import Kind, Mark
from leaderboard.moderation.search import search
from leaderboard.moderation.subjects import Subject, find_subject, hidden_through, player_subject
from leaderboard.ratings.ladder import MATCHES
from leaderboard.storage import Connection

PAGE_ROWS = 10


class Item(Struct):
    subject: Subject
    players: list[Player]
    hidden: bool
    hidden_through: list[str]
    reviewed: bool
    marks: list[Mark]
    accepted_at: int | None
    result: str | None
    """Of a match, for its first player."""
    reporters: dict[str, Player]


class Place(Struct):
    """A player in a tournament that is not over."""

    tournament: str
    title: str
    player: Player


class Decision(review.Decision):
    player: Player | None
    """Whom it is about, where that is a player or their card."""


class Page(Struct):
    total: int
    rows: Sequence[Item | Decision]
    size: int = PAGE_ROWS


class Queue(Page):
    backlog: int = 0
    """How many entries the detectors have yet to see."""


class Case(Struct):
    item: Item
    verdict: dict[str, Any] | None
    moves: msgspec.Raw | None
    decisions: list[Decision]
    """The latest, about it and its players."""
    places: list[Place]


def queue(db: Connection, kind: Kind | None, page: int) -> Queue:
    names = marks.waiting(db, PAGE_ROWS, (page - 1) * PAGE_ROWS, kind)
    return Queue(marks.count_waiting(db, kind), _items(db, names), backlog=scanner.backlog(db))


def case(db: Connection, typed: str) -> Case:
    [item] = _items(db, [typed])
    subject = item.subject
    about = [subject.name, *subject.wallets, *(CARD_PREFIX + wallet for wallet in subject.wallets)]
    decisions = _with_players(db, review.latest(db, PAGE_ROWS, about=about))
    if text := db.scalar(select(ENTRIES.c.record).filter_by(ticket_id=subject.name)):
        record = read_record(text)
        return Case(item, record.fields, record.moves, decisions, [])
    return Case(item, None, None, decisions, _places(db, subject))


def _places(db: Connection, subject: Subject) -> list[Place]:
    """A player's, or those in a tournament."""
    its_own = (
        ENTRANTS.c.wallet == subject.name
        if subject.kind == "wallet"
        else TOURNAMENTS.c.id == id_in(subject.name)
    )
    rows = db.execute(
        select(TOURNAMENTS.c.id, TOURNAMENTS.c.title, ENTRANTS.c.wallet)
        .join_from(ENTRANTS, TOURNAMENTS, TOURNAMENTS.c.id == ENTRANTS.c.tournament)
        .where(its_own, TOURNAMENTS.c.phase.in_(UNFINISHED), ENTRANTS.c.status != "removed")
        .order_by(TOURNAMENTS.c.id, ENTRANTS.c.wallet)
    ).all()
    players = find_players(db, [row.wallet for row in rows])
    return [Place(CONTEXT_PREFIX + row.id, row.title, players[row.wallet]) for row in rows]


def found(db: Connection, typed: str) -> list[Item]:
    return _items(db, search(db, typed))


def entries_page(db: Connection, wallet: str, page: int) -> Page:
    """A wallet's rounds and matches, the newest first."""
    own = select(ENTRIES.c.ticket_id).where(review.entries_of(wallet))
    newest = own.order_by(ENTRIES.c.accepted_at.desc(), ENTRIES.c.id.desc())
    ticket_ids = db.scalars(newest.limit(PAGE_ROWS).offset((page - 1) * PAGE_ROWS)).all()
    return Page(db.scalar(select(func.count()).select_from(own.subquery())) or 0, _items(db, ticket_ids))


def decisions_page(db: Connection, page: int) -> Page:
    total = db.scalar(select(func.count()).select_from(REVIEWS)) or 0
    return Page(total, _with_players(db, review.latest(db, PAGE_ROWS, (page - 1) * PAGE_ROWS)))


def _with_players(db: Connection, decisions: Iterable[review.Decision]) -> list[Decision]:
    def player(name: str) -> Player | None:
        subject = player_subject(name)
        return _with_any_card(db, subject.wallets[0]) if subject else None

    return [Decision(**asdict(each), player=player(each.subject)) for each in decisions]


def _with_any_card(db: Connection, wallet: str) -> Player:
    return replace(find_player(db, wallet), card=stored_card(db, wallet))


def _items(db: Connection, names: Sequence[str]) -> list[Item]:
    return [_item(db, find_subject(db, name)) for name in names]


def _item(db: Connection, subject: Subject) -> Item:
    is_its_match = (MATCHES.c.game == ENTRIES.c.game) & (MATCHES.c.entry == ENTRIES.c.id)
    entry = select(ENTRIES.c.accepted_at, MATCHES.c.result).outerjoin(MATCHES, is_its_match)
    accepted_at, result = db.execute(entry.where(ENTRIES.c.ticket_id == subject.name)).first() or (None, None)
    open_marks = marks.open_marks(db, [subject.name])
    return Item(
        subject=subject,
        players=[_with_any_card(db, each) for each in subject.wallets],
        hidden=is_hidden(db, subject.name),
        hidden_through=hidden_through(db, subject),
        reviewed=db.scalar(select(APPROVED).filter_by(subject=subject.name)) is not None,
        marks=open_marks,
        accepted_at=accepted_at,
        result=result,
        reporters=find_players(db, [str(mark.related) for mark in open_marks if mark.kind == "report"]),
    )
