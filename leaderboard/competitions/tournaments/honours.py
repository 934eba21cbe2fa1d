"""The podium of a finished tournament. It is stored with each player, and follows the reviews."""

from collections.abc import Sequence

from sqlalchemy import func, or_, select, update

from leaderboard.accepts import entries
from leaderboard.accepts.entries import REVIEWS
from leaderboard.accepts.projections import POSITIONS
from leaderboard.competitions.tournaments import store
from leaderboard.competitions.tournaments.schema import ENTRANTS, PAIRINGS, TOURNAMENTS
from leaderboard.competitions.tournaments.standings import Standing, standings
from leaderboard.competitions.tournaments.tournament import Tournament, seeds_of
from leaderboard.identity.hidden import is_hidden
from leaderboard.storage import Connection, lock, upsert

LAST_PLACE = 3
MIN_FIELD = 4
"""How many must each have played a game, in a tournament that a player made."""
POSITION_NAME = "reviews for tournament honours"
REVIEWS_A_WRITE = 20

_FOLLOWED = select(POSITIONS.c.last_entry).filter_by(name=POSITION_NAME).scalar_subquery()
_NEW_REVIEWS = (
    select(REVIEWS.c.id, REVIEWS.c.subject)
    .where(REVIEWS.c.id > func.coalesce(_FOLLOWED, 0))
    .order_by(REVIEWS.c.id)
    .limit(REVIEWS_A_WRITE)
)


def podium(db: Connection, tournament: Tournament, table: Sequence[Standing]) -> list[Standing]:
    """An honour needs a game played, in a real field, and in a Swiss a point. A hidden one gives none."""
    if tournament.phase != "finished" or is_hidden(db, tournament.context):
        return []
    placed = [row for row in table if row.place <= LAST_PLACE]
    if tournament.honours_by_place_alone:
        return [row for row in placed if row.points]
    games = store.pairings(db, PAIRINGS.c.tournament == tournament.id, PAIRINGS.c.played)
    field = {player for game in games for player in game.players}
    if tournament.maker is not None and len(field) < MIN_FIELD:
        return []
    have_played = {player for game in games if not game.hidden for player in game.players}
    return [
        row for row in placed if row.wallet in have_played and (row.points or tournament.format == "knockout")
    ]


def award(db: Connection, tournament: Tournament) -> None:
    """The caller holds `entries.LOCK`."""
    seeds, pairings = seeds_of(store.entrants(db, tournament)), store.pairings_of(db, tournament)
    table = standings(tournament.format, seeds, pairings, store.left_out(db, tournament))
    db.execute(update(ENTRANTS).filter_by(tournament=tournament.id).values(medal=None))
    for row in podium(db, tournament, table):
        store.change_entrant(db, tournament, row.wallet, medal=row.place)


def are_behind(db: Connection) -> bool:
    return db.execute(_NEW_REVIEWS).first() is not None


def follow_reviews(db: Connection) -> None:
    lock(db, entries.LOCK)
    if not (reviews := db.execute(_NEW_REVIEWS).all()):
        return
    subjects = [review.subject for review in reviews]
    touched = or_(
        TOURNAMENTS.c.id.in_([store.id_in(subject) for subject in subjects]),
        TOURNAMENTS.c.id.in_(select(ENTRANTS.c.tournament).where(ENTRANTS.c.wallet.in_(subjects))),
        TOURNAMENTS.c.id.in_(select(PAIRINGS.c.tournament).where(PAIRINGS.c.ticket_id.in_(subjects))),
    )
    for tournament in store.find_all(db, select(TOURNAMENTS).filter_by(phase="finished").where(touched)):
        award(db, tournament)
    upsert(db, POSITIONS, {"name": POSITION_NAME, "last_entry": reviews[-1].id})
