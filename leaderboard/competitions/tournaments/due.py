"""What the driver has to attend to, read from the database alone. So a restart forgets nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import and_, exists, or_, select

from leaderboard.competitions.tournaments import store
from leaderboard.competitions.tournaments.schema import ENTRANTS, PAIRINGS, TOURNAMENTS
from leaderboard.competitions.tournaments.tournament import StoredPairing, Tournament
from leaderboard.live import store as matches
from leaderboard.live.match import StoredMatch
from leaderboard.live.tables import MATCHES, SEATS
from leaderboard.storage import Connection

_MATCH_STATUS = select(MATCHES.c.status).where(MATCHES.c.id == PAIRINGS.c.match_id).scalar_subquery()
_CANCELLED = exists().where(TOURNAMENTS.c.id == PAIRINGS.c.tournament, TOURNAMENTS.c.phase != "running")
_HAS_LOST_A_PLAYER = exists().where(
    ENTRANTS.c.tournament == PAIRINGS.c.tournament,
    ENTRANTS.c.wallet.in_([PAIRINGS.c.first, PAIRINGS.c.second]),
    ~store.CAN_BE_PAIRED,
)
_GAMES = select(PAIRINGS.c.context).where(
    store.IS_OPEN,
    or_(
        PAIRINGS.c.stage == "waiting",
        and_(
            PAIRINGS.c.stage == "called", or_(_MATCH_STATUS != "ready_check", _CANCELLED, _HAS_LOST_A_PLAYER)
        ),
        and_(PAIRINGS.c.stage == "playing", _MATCH_STATUS != "playing"),
    ),
)
_BETWEEN_ROUNDS = (TOURNAMENTS.c.phase == "running") & ~exists().where(
    store.IS_OPEN, PAIRINGS.c.tournament == TOURNAMENTS.c.id
)


class Game(NamedTuple):
    tournament: Tournament
    pairing: StoredPairing
    match: StoredMatch | None
    gone: list[bool]
    """For each seat, whether its player has withdrawn, or been removed or hidden."""
    busy: list[bool]
    """For each seat, whether its player is in a match."""


def tournaments(db: Connection, offered: Sequence[str], now_ms: int) -> list[Tournament]:
    """Those whose start has come, and those whose round is over."""
    starting = (TOURNAMENTS.c.phase == "coming") & (TOURNAMENTS.c.starts_at <= now_ms)
    return store.find_all(
        db, select(TOURNAMENTS).where(starting | _BETWEEN_ROUNDS, TOURNAMENTS.c.game.in_(offered))
    )


def games(db: Connection, offered: Sequence[str]) -> list[str]:
    """The contexts of the pairings that have no match, or have fallen behind theirs."""
    is_offered = exists().where(TOURNAMENTS.c.id == PAIRINGS.c.tournament, TOURNAMENTS.c.game.in_(offered))
    return list(db.scalars(_GAMES.where(is_offered)))


def game(db: Connection, context: str) -> Game | None:
    pairing = store.pairing(db, context)
    if pairing is None or pairing.stage == "over":
        return None
    tournament, players = store.find(db, pairing.tournament), pairing.players
    state = db.scalar(select(MATCHES.c.state).filter_by(id=pairing.match_id)) if pairing.match_id else None
    entrants = store.entrants(db, tournament, ENTRANTS.c.wallet.in_(players), ~store.CAN_BE_PAIRED)
    gone = {each.wallet for each in entrants}
    busy = set(db.scalars(select(SEATS.c.wallet).where(SEATS.c.wallet.in_(players), SEATS.c.playing)))
    match = matches.decode(state) if state else None
    return Game(
        tournament, pairing, match, [each in gone for each in players], [each in busy for each in players]
    )
