"""A player's way into a tournament and out of it. Each step can be repeated."""

from collections.abc import Mapping
from typing import Literal

from sqlalchemy import delete, insert

from leaderboard.catalog import Game
from leaderboard.competitions.terms import MINUTE_MS
from leaderboard.competitions.tournaments import public_log, store
from leaderboard.competitions.tournaments.schema import ENTRANTS
from leaderboard.competitions.tournaments.tournament import CHECK_IN_MS, Entrant, Tournament
from leaderboard.identity.hidden import is_hidden
from leaderboard.storage import Connection
from leaderboard.web.problems import Problem


def sign_up(
    db: Connection, wallet: str, tournament_id: str, games: Mapping[str, Game], now_ms: int
) -> Tournament:
    """Once the check-in is open, this checks in too."""
    tournament = store.locked(db, tournament_id)
    entrant = store.entrant(db, tournament, wallet)
    if entrant and entrant.status == "checked_in" and tournament.phase in ("coming", "running"):
        return tournament
    if tournament.phase != "coming":
        raise Problem(
            409, f"This tournament {'has started' if tournament.phase == 'running' else 'is over'}."
        )
    if game := games.get(tournament.game):
        game.check_open()
    if entrant and entrant.status == "removed":
        raise Problem(403, "You have been removed from this tournament.")
    status = "checked_in" if now_ms >= tournament.check_in_at else "signed_up"
    if entrant:
        store.change_entrant(db, tournament, wallet, status=status)
    else:
        _check_may_join(db, tournament, wallet)
        db.execute(insert(ENTRANTS).values(tournament=tournament.id, wallet=wallet, status=status))
    return store.change(db, tournament)


def check_in(
    db: Connection, wallet: str, tournament_id: str, games: Mapping[str, Game], now_ms: int
) -> Tournament:
    tournament = store.locked(db, tournament_id)
    if tournament.phase == "coming" and now_ms < tournament.check_in_at:
        raise Problem(409, f"The check-in opens {CHECK_IN_MS // MINUTE_MS} minutes before the start.")
    return sign_up(db, wallet, tournament_id, games, now_ms)


def _check_may_join(db: Connection, tournament: Tournament, wallet: str) -> None:
    if is_hidden(db, wallet):
        raise Problem(403, "A review has hidden you, so you can join no tournament.")
    if not store.is_shown(db, tournament):
        raise Problem(403, "A review has hidden this tournament, so nobody else can join it.")
    if places_taken(db, tournament) >= tournament.capacity:
        raise Problem(409, f"All {tournament.capacity} places are taken.")


def places_taken(db: Connection, tournament: Tournament) -> int:
    return len(store.entrants(db, tournament, ENTRANTS.c.status != "removed"))


def withdraw(db: Connection, wallet: str, tournament_id: str) -> Tournament:
    """Before the start it frees the place. After it, it is for good, and the results so far stand."""
    tournament = store.locked(db, tournament_id)
    entrant = store.entrant(db, tournament, wallet)
    if entrant is None or entrant.status in ("withdrawn", "removed"):
        return tournament
    if tournament.phase == "coming":
        db.execute(delete(ENTRANTS).filter_by(tournament=tournament.id, wallet=wallet))
        return store.change(db, tournament)
    if tournament.phase != "running":
        raise Problem(409, "This tournament is over.")
    return take_out(db, tournament, entrant, "withdrawn")


def take_out(
    db: Connection, tournament: Tournament, entrant: Entrant, status: Literal["withdrawn", "removed"]
) -> Tournament:
    if entrant.status in (status, "removed"):
        return tournament
    store.change_entrant(db, tournament, entrant.wallet, status=status)
    if entrant.seed:
        public_log.left(db, tournament, entrant.wallet, removed=status == "removed")
    return store.change(db, tournament)
