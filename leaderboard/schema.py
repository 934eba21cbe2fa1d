"""Every table that the leaderboard keeps, with the migrations that make them."""

from sqlalchemy import Table

from leaderboard import migrations
from leaderboard.accepts import audiences, entries, feed, gaps, projections
from leaderboard.boards import copies, overall, ranking, standings
from leaderboard.catalog import agreement
from leaderboard.competitions.events import schema as events
from leaderboard.competitions.tournaments import schema as tournaments
from leaderboard.identity import erased, hidden, names, passes, players
from leaderboard.live import tables as live
from leaderboard.log import history, store
from leaderboard.moderation import schema as moderation
from leaderboard.ratings import ladder, meetings
from leaderboard.runtime import heartbeats
from leaderboard.solo import rounds
from leaderboard.storage import Schema, schema

_MODULES = (
    *(
        schema,
        heartbeats,
        agreement,
        erased,
        hidden,
        names,
        passes,
        players,
        audiences,
        entries,
        feed,
        gaps,
        projections,
    ),
    *(
        copies,
        overall,
        ranking,
        standings,
        ladder,
        meetings,
        store,
        rounds,
        live,
        events,
        tournaments,
        moderation,
    ),
)
_TABLES = {
    each.name: each for module in _MODULES for each in vars(module).values() if isinstance(each, Table)
}

SCHEMA = Schema(migrations.STEPS, [*_TABLES.values()], migrations.RELEASED, history.log_some_of_the_past)
