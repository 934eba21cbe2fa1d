"""What the maker of a tournament can do. `by` is a signed-in wallet, or None for the operator."""

from collections.abc import Collection

from sqlalchemy import select, update

from leaderboard.competitions.events.community import MAX_A_DAY, MAX_UNFINISHED
from leaderboard.competitions.events.event import DAY_MS
from leaderboard.competitions.tournaments import entering, public_log, store
from leaderboard.competitions.tournaments.pairing import halves_by_player
from leaderboard.competitions.tournaments.schema import ENTRANTS, TOURNAMENTS
from leaderboard.competitions.tournaments.terms import Terms, checked
from leaderboard.competitions.tournaments.tournament import UNFINISHED, Tournament, new_id
from leaderboard.identity.hidden import is_hidden
from leaderboard.storage import Connection, lock
from leaderboard.web.problems import Problem


def make(db: Connection, by: str | None, terms: Terms, games: Collection[str], now_ms: int) -> Tournament:
    """A request that is repeated gives the tournament that it made."""
    fields = checked(terms, games, now_ms)
    lock(db, f"tournaments by {by}")
    for same in store.find_all(db, select(TOURNAMENTS).filter_by(maker=by, phase="coming", **fields)):
        return same
    if by is not None:
        _check_may_make(db, by, now_ms)
    tournament = Tournament(id=new_id(), maker=by, made_at=now_ms, **fields)
    store.add(db, tournament)
    return tournament


def _check_may_make(db: Connection, maker: str, now_ms: int) -> None:
    own, most_a_day = select(TOURNAMENTS.c.id).filter_by(maker=maker), MAX_A_DAY["community"]
    if is_hidden(db, maker):
        raise Problem(403, "A review has hidden this wallet, so it can make no tournament.")
    if store.count(db, own.where(TOURNAMENTS.c.phase.in_(UNFINISHED))) >= MAX_UNFINISHED:
        raise Problem(
            409, f"You have {MAX_UNFINISHED} tournaments coming or running. Wait for one, or cancel it."
        )
    if store.count(db, own.where(TOURNAMENTS.c.made_at > now_ms - DAY_MS)) >= most_a_day:
        raise Problem(409, f"A wallet can make {most_a_day} tournaments in 24 hours. Try again later.")


def edit(
    db: Connection, by: str | None, tournament_id: str, terms: Terms, games: Collection[str], now_ms: int
) -> Tournament:
    tournament = _own(db, by, tournament_id)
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


def cancel(db: Connection, by: str | None, tournament_id: str) -> Tournament:
    """A match that is being played goes on, and counts on its ladder."""
    tournament = _own(db, by, tournament_id)
    if tournament.phase not in (*UNFINISHED, "cancelled"):
        raise Problem(409, "This tournament is over, so it can no longer be cancelled.")
    if tournament.phase == "running":
        public_log.ended(db, tournament, cancelled=True)
    return store.change(db, tournament, phase="cancelled")


def remove(db: Connection, by: str | None, tournament_id: str, wallet: str) -> Tournament:
    """Take a player off the table for good. Their opponents keep what they scored."""
    tournament = _own(db, by, tournament_id)
    if tournament.phase not in UNFINISHED:
        raise Problem(409, "This tournament is over, so nobody can be removed.")
    if (entrant := store.entrant(db, tournament, wallet)) is None:
        raise Problem(404, "That wallet has not signed up for this tournament.")
    # Or a maker could clear the way to the podium, for themselves or a friend.
    if by is not None and _has_scored(db, tournament, wallet):
        raise Problem(409, "That player has scored in a game, so only the site's operator can remove them.")
    return entering.take_out(db, tournament, entrant, "removed")


def _has_scored(db: Connection, tournament: Tournament, wallet: str) -> bool:
    return halves_by_player(game for game in store.pairings_of(db, tournament) if game.played)[wallet] > 0


def _own(db: Connection, by: str | None, tournament_id: str) -> Tournament:
    tournament = store.locked(db, tournament_id)
    if by is not None and by != tournament.maker:
        raise Problem(403, "Only the tournament's maker can do that.")
    return tournament
