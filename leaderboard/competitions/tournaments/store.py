"""Tournaments as they are stored and found. Each change is made under its tournament's lock."""

import re
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import ColumnElement, Select, exists, insert, literal, select, update

from leaderboard.competitions.tournaments.pairing import CONTEXT_PREFIX
from leaderboard.competitions.tournaments.schema import ENTRANTS, PAIRINGS, TOURNAMENTS
from leaderboard.competitions.tournaments.tournament import Entrant, StoredPairing, Tournament
from leaderboard.identity.hidden import HIDDEN
from leaderboard.storage import Connection, Text, lock
from leaderboard.web.problems import Problem

NO_SUCH_TOURNAMENT = "There is no such tournament. Its link may be cut short."

CONTEXT = literal(CONTEXT_PREFIX, Text) + TOURNAMENTS.c.id
SHOWN = ~exists().where(HIDDEN.c.subject.in_([CONTEXT, TOURNAMENTS.c.maker]))
"""Holds for a tournament unless a review hides it or its maker."""
IS_OPEN = PAIRINGS.c.stage.in_(["waiting", "called", "playing"])
_IS_HIDDEN = exists().where(HIDDEN.c.subject == ENTRANTS.c.wallet)
CAN_BE_PAIRED = (ENTRANTS.c.status == "checked_in") & ~_IS_HIDDEN
"""Holds for an entrant who has checked in, and is neither withdrawn, removed nor hidden."""

_PAIRINGS = select(
    *(column for column in PAIRINGS.columns if column.name != "context"),
    exists().where(HIDDEN.c.subject == PAIRINGS.c.ticket_id).label("hidden"),
).order_by(PAIRINGS.c.tournament, PAIRINGS.c.round, PAIRINGS.c.board, PAIRINGS.c.game)


def id_in(typed: str) -> str:
    """A tournament's id, from itself, its context or its link."""
    found = re.search(r"(?:^|tournament(?:[:/]|%2f))([0-9a-f]{16})\b", typed.strip().lower())
    return found[1] if found else ""


def add(db: Connection, tournament: Tournament) -> None:
    db.execute(insert(TOURNAMENTS), asdict(tournament))


def change(db: Connection, tournament: Tournament, **fields: Any) -> Tournament:
    """With no fields, it only tells pages that an entrant or a game has changed."""
    row = update(TOURNAMENTS).filter_by(id=tournament.id).values(version=TOURNAMENTS.c.version + 1, **fields)
    return replace(
        tournament, version=db.execute(row.returning(TOURNAMENTS.c.version)).scalar_one(), **fields
    )


def find_all(db: Connection, query: Select[Any]) -> list[Tournament]:
    return [Tournament(**row) for row in db.execute(query).mappings()]


def find(db: Connection, tournament_id: str) -> Tournament:
    for tournament in find_all(db, select(TOURNAMENTS).filter_by(id=tournament_id)):
        return tournament
    raise Problem(404, NO_SUCH_TOURNAMENT)


def named(db: Connection, typed: str) -> Tournament | None:
    return next(iter(find_all(db, select(TOURNAMENTS).filter_by(id=id_in(typed)))), None)


def locked(db: Connection, tournament_id: str) -> Tournament:
    """No other write can change it until this one ends. One that needs `entries.LOCK` takes that first."""
    lock(db, f"tournament {tournament_id}")
    return find(db, tournament_id)


def is_shown(db: Connection, tournament: Tournament) -> bool:
    return db.scalar(select(TOURNAMENTS.c.id).filter_by(id=tournament.id).where(SHOWN)) is not None


def entrants(db: Connection, tournament: Tournament, *conditions: ColumnElement[bool]) -> list[Entrant]:
    """In the order that they signed up."""
    columns = (ENTRANTS.c[name] for name in Entrant.__struct_fields__)
    rows = select(*columns).filter_by(tournament=tournament.id).where(*conditions).order_by(ENTRANTS.c.id)
    return [Entrant(*row) for row in db.execute(rows)]


def entrant(db: Connection, tournament: Tournament, wallet: str) -> Entrant | None:
    return next(iter(entrants(db, tournament, ENTRANTS.c.wallet == wallet)), None)


def change_entrant(db: Connection, tournament: Tournament, wallet: str, **fields: object) -> None:
    db.execute(update(ENTRANTS).filter_by(tournament=tournament.id, wallet=wallet).values(**fields))


def left_out(db: Connection, tournament: Tournament) -> set[str]:
    """Those who are on no table: the removed, and the wallets that a review hides."""
    return {each.wallet for each in entrants(db, tournament, _IS_HIDDEN | (ENTRANTS.c.status == "removed"))}


def pairings(db: Connection, *conditions: ColumnElement[bool]) -> list[StoredPairing]:
    return [StoredPairing(**row) for row in db.execute(_PAIRINGS.where(*conditions)).mappings()]


def pairings_of(db: Connection, tournament: Tournament) -> list[StoredPairing]:
    return pairings(db, PAIRINGS.c.tournament == tournament.id)


def pairing(db: Connection, context: str) -> StoredPairing | None:
    return next(iter(pairings(db, PAIRINGS.c.context == context)), None)


def add_pairing(db: Connection, pairing: StoredPairing) -> None:
    fields = asdict(pairing) | {"context": pairing.key}
    db.execute(insert(PAIRINGS), {column.name: fields[column.name] for column in PAIRINGS.columns})


def change_pairing(
    db: Connection, tournament: Tournament, pairing: StoredPairing, **fields: Any
) -> StoredPairing:
    db.execute(update(PAIRINGS).filter_by(context=pairing.key).values(**fields))
    change(db, tournament)
    return replace(pairing, **fields)
