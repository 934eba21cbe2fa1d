"""Stats, overall tables and shared secrets."""

from sqlalchemy import Connection

from leaderboard.migrations.sql import run_script

SCRIPT = """
ALTER TABLE entries ADD COLUMN stats TEXT;
ALTER TABLE events ADD COLUMN secret TEXT;
CREATE TABLE overall_parts (board TEXT NOT NULL, overall TEXT NOT NULL, best TEXT NOT NULL,
    PRIMARY KEY (board, overall)) WITHOUT ROWID;
CREATE INDEX overall_parts_by_overall ON overall_parts (overall);
"""


def run(db: Connection) -> None:
    run_script(db, SCRIPT)
