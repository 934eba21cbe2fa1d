"""Players' names, and moderators' passkeys. A running site gives names to the players that it had before."""

from sqlalchemy import Connection

from leaderboard.migrations.sql import run_script

SCRIPT = """
CREATE TABLE names (wallet TEXT NOT NULL PRIMARY KEY, given TEXT, held BOOLEAN NOT NULL, skeleton TEXT);
CREATE INDEX names_by_skeleton ON names (skeleton);
CREATE INDEX names_by_held ON names (held);

CREATE TABLE desk_address (url TEXT NOT NULL PRIMARY KEY);
CREATE TABLE desk_invitations (key_hash BLOB NOT NULL PRIMARY KEY, moderator TEXT NOT NULL,
    expires_at INTEGER NOT NULL);
CREATE TABLE desk_passkeys (id BLOB NOT NULL PRIMARY KEY, moderator TEXT NOT NULL, public_key BLOB NOT NULL,
    sign_count INTEGER NOT NULL, enrolled_at INTEGER NOT NULL);
"""


def run(db: Connection) -> None:
    run_script(db, SCRIPT)
