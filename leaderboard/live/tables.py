"""What the live engine stores."""

from sqlalchemy import Column, Index

from leaderboard.storage import Blob, Boolean, Integer, Text, serial_id, table

MATCHES = table(
    "matches",
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("started_at", Integer, nullable=False),
    Column("invitation_id", Text),
    Column("status", Text, nullable=False),
    # Rises by one with each save.
    Column("version", Integer, nullable=False),
    Column("wake_at", Integer),
    # A `StoredMatch` as JSON, so any change to that class but a new field with a default needs a migration.
    Column("state", Blob, nullable=False),
    Index("matches_by_wake_at", "wake_at"),
    Index("matches_by_invitation", "invitation_id"),
)

MOVES = table(
    "match_moves",
    Column("match_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("move", Text, nullable=False),
    clustered=True,
)

# Only of the matches that are not closed. A wallet is `playing` from its ready check on.
SEATS = table(
    "match_seats",
    Column("wallet", Text, primary_key=True),
    Column("match_id", Text, primary_key=True),
    Column("playing", Boolean, nullable=False),
    Index("match_seats_by_playing", "playing"),
)

INVITATIONS = table(
    "invitations",
    Column("game", Text, primary_key=True),
    Column("wallet", Text, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("expires_at", Integer, nullable=False),
    Index("invitations_by_expiry", "expires_at"),
)

# Those who have lately left an opponent without a game.
NO_SHOWS = table(
    "no_shows",
    Column("wallet", Text, primary_key=True),
    *(Column(name, Integer, nullable=False) for name in ("count", "last_at", "waits_until")),
    Index("no_shows_by_time", "last_at"),
)

# One row for each socket in the lobby, in the order of their arrival.
WAITERS = table(
    "lobby_waiters",
    serial_id(),
    Column("connection", Text, nullable=False, unique=True),
    Column("process", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("wallet", Text, nullable=False),
    Column("invitation_id", Text),
    Column("inviter", Text),
)
