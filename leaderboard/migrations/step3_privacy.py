"""After 0.2: aliases for players, a site's own audience, and the second rule of which matches are rated."""

import hmac
import json
import re

from sqlalchemy import Connection, text

from leaderboard.migrations.sql import run_script

SCRIPT = """
-- Releases 0.1 and 0.2 both refuse a database that has this row.
DELETE FROM schemas;
INSERT INTO schemas VALUES ('entries', 4);

CREATE TABLE log_players (key BLOB NOT NULL PRIMARY KEY, salt TEXT NOT NULL, stand_in TEXT, erased_at INTEGER)
    WITHOUT ROWID;
CREATE TABLE feed_gaps (id SERIAL NOT NULL PRIMARY KEY, missed INTEGER, since INTEGER,
    found_at INTEGER NOT NULL);
CREATE TABLE no_shows (wallet TEXT NOT NULL PRIMARY KEY, count INTEGER NOT NULL, last_at INTEGER NOT NULL,
    waits_until INTEGER NOT NULL);
CREATE INDEX no_shows_by_time ON no_shows (last_at);

-- The random name comes from the log key's, so that a backup of 0.2 gives the same one at each restore.
CREATE TABLE audiences (name TEXT NOT NULL PRIMARY KEY, is_random BOOLEAN NOT NULL);
INSERT INTO audiences SELECT replace(key_name, 'leaderboard/', 'site-'), TRUE FROM log_head;

ALTER TABLE heartbeats ADD COLUMN handed_over BOOLEAN NOT NULL DEFAULT FALSE;
CREATE TABLE interruptions (from_ms INTEGER NOT NULL PRIMARY KEY, until_ms INTEGER NOT NULL);
INSERT INTO interruptions SELECT from_ms, until_ms FROM outages;

-- Only Noku had rooms, and an event of it had no seed exactly where it was in one.
ALTER TABLE events ADD COLUMN in_a_room BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE events SET in_a_room = TRUE WHERE game = 'noku/1' AND seed IS NULL;

-- A tournament that has finished keeps the honours that it gave.
ALTER TABLE tournaments ADD COLUMN honours_by_place_alone BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE tournaments SET honours_by_place_alone = TRUE WHERE phase = 'finished';
ALTER TABLE tournament_pairings ADD COLUMN played BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE tournament_pairings SET played = TRUE
    WHERE result IS NOT NULL AND match_id IS NOT NULL AND NOT walkover;

-- The ladders change rule exactly where the public log says so.
CREATE TABLE meetings_exempt (context TEXT NOT NULL PRIMARY KEY);
INSERT INTO meetings_exempt SELECT context FROM tournament_pairings
    WHERE tournament IN (SELECT id FROM tournaments WHERE maker IS NULL);
CREATE TABLE meetings_first_rule_end (game TEXT NOT NULL PRIMARY KEY, last_entry INTEGER NOT NULL);
INSERT INTO meetings_first_rule_end SELECT substr(name, 1, length(name) - 4), last_entry FROM tallies
    WHERE name IN ('beads/1 log', 'noku-duel/1 log');

-- Asks for a rebuild where 0.2 rated a draw by whichever openskill it found, or ranked an unrated player.
INSERT INTO ladders SELECT DISTINCT substr(edition, 1, length(edition) - 17), 0, 1, 0 FROM ratings
    WHERE draws > 0 OR wins + losses = 0 ON CONFLICT (game) DO UPDATE SET latest = ladders.latest + 1;
"""

# Where the past is still to be logged, that work ends with this leaf.
LOG_THE_RULE = """INSERT INTO log_queue (leaf)
    SELECT :leaf WHERE NOT EXISTS (SELECT 1 FROM tallies WHERE name = 'log history')"""


def run(db: Connection) -> None:
    run_script(db, SCRIPT)
    db.execute(text(LOG_THE_RULE), {"leaf": b'{"kind":"meeting rule","format":1,"version":2}'})
    _note_the_wallets_in_plain(db)


def _note_the_wallets_in_plain(db: Connection) -> None:
    """A wallet that a leaf names as it is gets a salt of zeros, so an audit can match its later alias."""
    secret, names = db.execute(text("SELECT alias_secret FROM log_head")).scalar_one(), set[str]()
    every_leaf = text("SELECT leaf FROM log_leaves UNION ALL SELECT leaf FROM log_queue")
    for leaf in map(json.loads, db.scalars(every_leaf.execution_options(yield_per=1024))):
        names.update(leaf.get(name) or "" for name in ("player", "opponent", "subject", "maker"))
        names.update(leaf.get("seeds", ()))
    wallets = filter(re.compile("[1-9A-HJ-NP-Za-km-z]{32,44}").fullmatch, names)
    if keys := [{"key": hmac.digest(secret, b"\xff" + wallet.encode(), "sha256")} for wallet in wallets]:
        db.execute(text(f"INSERT INTO log_players (key, salt) VALUES (:key, '{'00' * 16}')"), keys)
