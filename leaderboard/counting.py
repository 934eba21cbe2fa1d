"""The order in which an accept is counted.

The feed (`accepts/feed.py`) stores each accept as an entry. In the same write it hands the entry to its
game's projections, in the order of this list.
"""

from leaderboard.accepts.projections import Projection
from leaderboard.boards.standings import OverallTables, boards_of
from leaderboard.catalog import Catalog
from leaderboard.competitions.contexts import CONTEXTS
from leaderboard.competitions.events.projection import EventProjection
from leaderboard.competitions.tournaments.projection import TournamentProjection
from leaderboard.log.accepts import LogProjection
from leaderboard.ratings.ladder import Ladder


def projections_of(catalog: Catalog) -> list[Projection]:
    return [
        # 1. The public log, so that no table shows what the log does not hold.
        *(LogProjection(game, CONTEXTS) for game in catalog.games),
        # 2. A round's boards, one for each period. They also mark a log that is a copy of an earlier one.
        *(boards for game in catalog.solo.values() for boards in boards_of(game).values()),
        *(OverallTables(game) for game in catalog.solo.values() if game.overall),
        # 3. A match's ratings.
        *(Ladder(game) for game in catalog.matches),
        # 4. The board of the event that a round is a try at.
        *(EventProjection(game.name, game.tie_breaks) for game in catalog.solo.values()),
        # 5. The pairing of the tournament that a match is part of.
        *(TournamentProjection(game) for game in catalog.matches),
    ]
