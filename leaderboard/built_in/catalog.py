"""Every table that the leaderboard keeps."""

from leaderboard.accepts import audiences, entries, feed, gaps, tallies
from leaderboard.boards import standings
from leaderboard.built_in.beads import schema as beads_schema
from leaderboard.built_in.noku import schema as noku_schema
from leaderboard.catalog import agreement
from leaderboard.competitions.contexts import CONTEXTS
from leaderboard.competitions.events import schema as events_schema
from leaderboard.competitions.events.log_history import log_past_events
from leaderboard.competitions.tournaments import schema as tournaments_schema
from leaderboard.identity import passes, players
from leaderboard.live import schema as live_schema
from leaderboard.log import history as log_history
from leaderboard.log import store as log_store
from leaderboard.moderation import schema as moderation_schema
from leaderboard.ratings import ladder, meetings
from leaderboard.runtime import heartbeats
from leaderboard.solo import rounds

# They are made and upgraded in this order.
SCHEMAS = (
    log_store.SCHEMA,
    entries.SCHEMA,
    feed.SCHEMA,
    gaps.SCHEMA,
    audiences.SCHEMA,
    tallies.SCHEMA,
    players.SCHEMA,
    passes.SCHEMA,
    standings.SCHEMA,
    ladder.SCHEMA,
    meetings.SCHEMA,
    heartbeats.SCHEMA,
    rounds.SCHEMA,
    live_schema.SCHEMA,
    noku_schema.SCHEMA,
    beads_schema.SCHEMA,
    agreement.SCHEMA,
    events_schema.SCHEMA,
    tournaments_schema.SCHEMA,
    log_history.schema(CONTEXTS, log_past_events),
    moderation_schema.SCHEMA,
)
