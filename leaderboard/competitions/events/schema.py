"""The tables of events."""

from sqlalchemy import Column, Index, UniqueConstraint, false

from leaderboard.storage import Blob, Boolean, Integer, Text, table

EVENTS = table(
    "events",
    Column("id", Text, primary_key=True),
    Column("context", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("best", Text, nullable=False),
    Column("options", Text, nullable=False),
    Column("seed", Integer),
    Column("starts_at", Integer, nullable=False),
    Column("ends_at", Integer, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("maker", Text),
    Column("made_at", Integer, nullable=False),
    Column("source", Text),
    Column("featured", Boolean, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    Column("final", Boolean, nullable=False),
    Column("in_a_room", Boolean, nullable=False, server_default=false()),
    Column("secret", Text),
    Index("events_by_maker", "maker", "made_at"),
    Index("events_by_kind", "kind", "ends_at"),
    Index("events_to_settle", "final", "ends_at"),
)
# One for each ticket that was given out. `attempt` is the page's name for its request.
TRIES = table(
    "event_tries",
    Column("ticket_id", Text, primary_key=True),
    Column("ticket_key", Blob, nullable=False, unique=True),
    Column("context", Text, nullable=False),
    Column("wallet", Text, nullable=False),
    Column("attempt", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("issued_at", Integer, nullable=False),
    Column("expires_at", Integer, nullable=False),
    Column("expires_site_ms", Integer, nullable=False),
    Column("issued", Blob, nullable=False),
    UniqueConstraint("wallet", "context", "attempt"),
    Index("event_tries_by_event", "context", "expires_at"),
    Index("event_tries_to_settle", "state", "expires_at"),
)
REMOVED = table(
    "event_removals",
    Column("context", Text, primary_key=True),
    Column("wallet", Text, primary_key=True),
    Column("removed_at", Integer, nullable=False),
    clustered=True,
)
