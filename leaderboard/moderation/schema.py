"""The tables of moderation."""

from sqlalchemy import Column, Index, UniqueConstraint

from leaderboard.storage import Blob, Boolean, Integer, Text, serial_id, table

# `source` keeps a mark from being made twice. For a report it is the reporter and the subject.
MARKS = table(
    "marks",
    serial_id(),
    Column("subject", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("related", Text),
    Column("marked_at", Integer, nullable=False),
    Column("open", Boolean, nullable=False),
    UniqueConstraint("kind", "source"),
    Index("marks_by_subject", "subject"),
    Index("marks_by_state", "open", "id"),
)
# One row: the last entry that the detectors have seen.
SCANNED = table("scanned", Column("last_entry", Integer, nullable=False))
# A fingerprint here is the low 47 bits of the sum of a log's own and the number of its setup.
FINGERPRINTS = table(
    "fingerprints",
    *(Column(name, Integer, primary_key=True) for name in ("fingerprint", "entry")),
    clustered=True,
)
# What a wallet has been asked to sign. `act` is an `Act` as JSON, or null for a sign-in.
CHALLENGES = table(
    "desk_challenges",
    Column("id", Text, primary_key=True),
    Column("wallet", Text, nullable=False),
    Column("audience", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("act", Blob),
    Column("expires_at", Integer, nullable=False),
    Index("desk_challenges_by_expiry", "expires_at"),
)
SESSIONS = table(
    "desk_sessions",
    Column("key_hash", Blob, primary_key=True),
    Column("wallet", Text, nullable=False),
    Column("audience", Text, nullable=False),
    Column("expires_at", Integer, nullable=False),
)
# One row: where the latest process to start has the desk for passkeys. A command's link needs it.
ADDRESS = table("desk_address", Column("url", Text, primary_key=True))
INVITATIONS = table(
    "desk_invitations",
    Column("key_hash", Blob, primary_key=True),
    Column("moderator", Text, nullable=False),
    Column("expires_at", Integer, nullable=False),
)
PASSKEYS = table(
    "desk_passkeys",
    Column("id", Blob, primary_key=True),
    Column("moderator", Text, nullable=False),
    Column("public_key", Blob, nullable=False),
    Column("sign_count", Integer, nullable=False),
    Column("enrolled_at", Integer, nullable=False),
)
