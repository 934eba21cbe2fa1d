"""What the public log asks of events and tournaments."""

from leaderboard.accepts.access import Contexts
from leaderboard.competitions.events import store as events
from leaderboard.competitions.tournaments import store as tournaments
from leaderboard.competitions.tournaments.tournament import seeds_of
from leaderboard.storage import Connection


def _seeds(db: Connection, context: str) -> list[str]:
    tournament = tournaments.named(db, context)
    return seeds_of(tournaments.entrants(db, tournament)) if tournament else []


CONTEXTS = Contexts(events.facts, _seeds)
