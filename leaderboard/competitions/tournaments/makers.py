"""What the maker of a tournament can do."""

from collections.abc import Mapping

from sqlalchemy import select, update

from leaderboard.catalog import Game
from leaderboard.competitions.lists import count
from leaderboard.competitions.makers import By, Kind, check_may_make, own
from leaderboard.competitions.terms import DAY_MS
from leaderboard.competitions.tournaments import entering, public_log, store
from leaderboard.competitions.tournaments.pairing import halves_by_player
from leaderboard.competitions.tournaments.schema import ENTRANTS, TOURNAMENTS
from leaderboard.competitions.tournaments.terms import Terms, checked
from leaderboard.competitions.tournaments.tournament import UNFINISHED, Tournament, new_id
from leaderboard.storage import Connection, lock
from leaderboard.web.problems import Problem


def make(db: Connection, by: By, terms: Terms, games: Mapping[str, Game], now_ms: int) -> Tournament:
    """A request that is repeated gives the tournament that it made."""
    fields = checked(terms, games, now_ms)
    lock(db, f"tournaments by {by}")
    for same in store.find_all(db, select(TOURNAMENTS).filter_by(maker=by, phase="coming", **fields)):
        return same
    made = select(TOURNAMENTS.c.id).filter_by(maker=by)
    unfinished = count(db, made.where(TOURNAMENTS.c.phase.in_(UNFINISHED)))
    made_today = made.where(TOURNAMENTS.c.made_at > now_ms - DAY_MS)
    check_may_make(db, by, "tournament", unfinished=unfinished, made_today=made_today)
    tournament = Tournament(id=new_id(), maker=by, made_at=now_ms, **fields)
    store.add(db, tournament)
    return tournament


def edit(
    db: Connection, by: By, tournament_id: str, terms: Terms, games: Mapping[str, Game], now_ms: int
) -> Tournament:
    tournament = own(store.locked(db, tournament_id), by)
    if tournament.phase != "coming":
        raise Problem(409, "A tournament can be edited only before it starts.")
    fields = checked(terms, games, now_ms)
    if terms.capacity < (taken := entering.places_taken(db, tournament)):
        raise Problem(409, f"{taken} players have signed up, so leave room for as many.")
    edited = store.change(db, tournament, **fields)
    if now_ms < edited.check_in_at:
        checked_in = update(ENTRANTS).filter_by(tournament=edited.id, status="checked_in")
        db.execute(checked_in.values(status="signed_up"))
    return edited


def cancel(db: Connection, by: By, tournament_id: str, _now_ms: int) -> Tournament:
    """A match that is being played goes on, and counts on its ladder."""
    tournament = own(store.locked(db, tournament_id), by)
    if tournament.phase not in (*UNFINISHED, "cancelled"):
        raise Problem(409, "This tournament is over, so it can no longer be cancelled.")
    if tournament.phase == "running":
        public_log.ended(db, tournament, cancelled=True)
    return store.change(db, tournament, phase="cancelled")


def remove(db: Connection, by: By, tournament_id: str, wallet: str, _now_ms: int) -> Tournament:
    """Take a player off the table for good. Their opponents keep what they scored."""
    tournament = own(store.locked(db, tournament_id), by)
    if tournament.phase not in UNFINISHED:
        raise Problem(409, "This tournament is over, so nobody can be removed.")
    if (entrant := store.entrant(db, tournament, wallet)) is None:
        raise Problem(404, "That player has not signed up for this tournament.")
    # Or a maker could clear the way to the podium, for themselves or a friend.
    if by is not None and _has_scored(db, tournament, wallet):
        raise Problem(409, "That player has scored in a game, so only the site's operator can remove them.")
    return entering.take_out(db, tournament, entrant, "removed")


def _has_scored(db: Connection, tournament: Tournament, wallet: str) -> bool:
    return halves_by_player(game for game in store.pairings_of(db, tournament) if game.played)[wallet] > 0


KIND = Kind(
    noun="tournament",
    terms=Terms,
    games=lambda catalog: catalog.matches,
    id_in=store.id_in,
    named=store.named,
    make=make,
    edit=edit,
    cancel=cancel,
    remove=remove,
)
