"""Release 0.1: the tables of it that later releases kept."""

from sqlalchemy import Connection

from leaderboard.migrations.sql import run_script

TABLES = """
CREATE TABLE schemas (name TEXT NOT NULL PRIMARY KEY, version INTEGER);
CREATE TABLE entries (id SERIAL NOT NULL PRIMARY KEY, ticket_id TEXT NOT NULL UNIQUE, game TEXT NOT NULL,
    wallet TEXT NOT NULL, opponent TEXT, score INTEGER NOT NULL, accepted_at INTEGER NOT NULL,
    copy_of INTEGER, signals TEXT NOT NULL, record BLOB NOT NULL);
CREATE INDEX entries_by_wallet ON entries (wallet);
CREATE INDEX entries_by_opponent ON entries (opponent) WHERE opponent IS NOT NULL;
CREATE TABLE reviews (id SERIAL NOT NULL PRIMARY KEY, subject TEXT NOT NULL, action TEXT NOT NULL,
    reason TEXT NOT NULL, reviewed_at INTEGER NOT NULL);
CREATE TABLE hidden (subject TEXT NOT NULL PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE guests (wallet TEXT NOT NULL PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE cards (wallet TEXT NOT NULL PRIMARY KEY, tag TEXT NOT NULL, colour TEXT NOT NULL,
    motto TEXT NOT NULL, signed_at INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE feed (cursor TEXT);
INSERT INTO feed VALUES (NULL);
"""


def run(db: Connection) -> None:
    run_script(db, TABLES)
