"""Release 0.2: boards, ladders and matches for any game, competitions, moderation and the public log."""

import json
import secrets
from base64 import b64encode
from hashlib import sha256
from typing import Any

from nacl.signing import SigningKey
from sqlalchemy import Connection, inspect, text

from leaderboard.migrations.sql import run_script

TABLES = """
ALTER TABLE reviews ADD COLUMN moderator TEXT;
ALTER TABLE feed ADD COLUMN audience TEXT;
CREATE INDEX entries_by_game ON entries (game, id);
CREATE INDEX reviews_by_subject ON reviews (subject);
CREATE TABLE approved (subject TEXT NOT NULL PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE unreadable_records (digest BLOB NOT NULL PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE tallies (name TEXT NOT NULL PRIMARY KEY, last_entry INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE rule_files (game TEXT NOT NULL PRIMARY KEY, rules_hash TEXT NOT NULL, names TEXT NOT NULL)
    WITHOUT ROWID;
CREATE TABLE heartbeats (process TEXT NOT NULL PRIMARY KEY, number INTEGER NOT NULL, site_ms INTEGER NOT NULL,
    steady_ms INTEGER NOT NULL, wall_ms INTEGER NOT NULL, boot TEXT NOT NULL);
CREATE TABLE outages (from_ms INTEGER NOT NULL PRIMARY KEY, until_ms INTEGER NOT NULL);

CREATE TABLE challenges (id TEXT NOT NULL PRIMARY KEY, wallet TEXT NOT NULL, audience TEXT NOT NULL,
    expires_at INTEGER NOT NULL);
CREATE INDEX challenges_by_expiry ON challenges (expires_at);
CREATE TABLE passes (key_hash BLOB NOT NULL PRIMARY KEY, wallet TEXT NOT NULL, audience TEXT,
    expires_at INTEGER NOT NULL);
CREATE INDEX passes_by_expiry ON passes (expires_at);

CREATE TABLE log_head (key_name TEXT NOT NULL, key_seed BLOB NOT NULL, alias_secret BLOB NOT NULL,
    checkpoint TEXT NOT NULL);
CREATE TABLE log_queue (id SERIAL NOT NULL PRIMARY KEY, leaf BLOB NOT NULL, about TEXT);
CREATE TABLE log_leaves (position INTEGER NOT NULL PRIMARY KEY, leaf BLOB NOT NULL, about TEXT);
CREATE INDEX log_leaves_by_subject ON log_leaves (about);
CREATE TABLE log_tiles (level INTEGER NOT NULL, number INTEGER NOT NULL, hashes BLOB NOT NULL,
    PRIMARY KEY (level, number));

CREATE TABLE board_entries (entry INTEGER NOT NULL, board TEXT NOT NULL, wallet TEXT NOT NULL,
    place BLOB NOT NULL, PRIMARY KEY (entry, board)) WITHOUT ROWID;
CREATE INDEX board_entries_by_wallet ON board_entries (wallet, board, place);
CREATE TABLE logs (entry INTEGER NOT NULL PRIMARY KEY, log_hash TEXT NOT NULL, accepted_at INTEGER NOT NULL);
CREATE INDEX logs_by_hash ON logs (log_hash, accepted_at, entry);
CREATE TABLE standings (ranking TEXT NOT NULL, place BLOB NOT NULL, wallet TEXT NOT NULL,
    entry INTEGER NOT NULL, PRIMARY KEY (ranking, place), UNIQUE (ranking, wallet)) WITHOUT ROWID;
CREATE TABLE standing_spans (ranking TEXT NOT NULL, level INTEGER NOT NULL, start BLOB NOT NULL,
    size INTEGER NOT NULL, PRIMARY KEY (ranking, level, start)) WITHOUT ROWID;

CREATE TABLE ladders (game TEXT NOT NULL PRIMARY KEY, shown INTEGER NOT NULL, latest INTEGER NOT NULL,
    steps INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE ladder_matches (game TEXT NOT NULL, entry INTEGER NOT NULL, result TEXT NOT NULL,
    PRIMARY KEY (game, entry)) WITHOUT ROWID;
CREATE TABLE ratings (edition TEXT NOT NULL, wallet TEXT NOT NULL, mu DOUBLE NOT NULL, sigma DOUBLE NOT NULL,
    rating INTEGER NOT NULL, wins INTEGER NOT NULL, draws INTEGER NOT NULL, losses INTEGER NOT NULL,
    unrated INTEGER NOT NULL DEFAULT '0', PRIMARY KEY (edition, wallet)) WITHOUT ROWID;
CREATE TABLE rating_history (edition TEXT NOT NULL, entry INTEGER NOT NULL, wallet TEXT NOT NULL,
    number INTEGER NOT NULL, rating INTEGER NOT NULL, change INTEGER NOT NULL,
    PRIMARY KEY (edition, entry, wallet)) WITHOUT ROWID;
CREATE INDEX rating_history_by_wallet ON rating_history (edition, wallet, number);
CREATE TABLE meetings (entry INTEGER NOT NULL PRIMARY KEY, game TEXT NOT NULL, first TEXT NOT NULL,
    second TEXT NOT NULL, day INTEGER NOT NULL, number INTEGER NOT NULL);
CREATE INDEX meetings_by_pair ON meetings (game, first, second, day, number);
CREATE TABLE meetings_start (last_entry_before INTEGER NOT NULL);
INSERT INTO meetings_start SELECT coalesce(max(id), 0) FROM entries;

CREATE TABLE solo_rounds (key BLOB NOT NULL PRIMARY KEY, seal_at_ms INTEGER, forget_at_ms INTEGER NOT NULL,
    round BLOB NOT NULL);
CREATE INDEX solo_rounds_to_forget ON solo_rounds (forget_at_ms);
CREATE INDEX solo_rounds_to_seal ON solo_rounds (seal_at_ms);
CREATE TABLE solo_reports (key BLOB NOT NULL, length INTEGER NOT NULL, arrived_ms INTEGER NOT NULL,
    moves BLOB NOT NULL, PRIMARY KEY (key, length));

CREATE TABLE matches (id TEXT NOT NULL PRIMARY KEY, game TEXT NOT NULL, started_at INTEGER NOT NULL,
    invitation_id TEXT, status TEXT NOT NULL, version INTEGER NOT NULL, wake_at INTEGER, state BLOB NOT NULL);
CREATE INDEX matches_by_wake_at ON matches (wake_at);
CREATE INDEX matches_by_invitation ON matches (invitation_id);
CREATE TABLE match_moves (match_id TEXT NOT NULL, number INTEGER NOT NULL, move TEXT NOT NULL,
    PRIMARY KEY (match_id, number)) WITHOUT ROWID;
CREATE TABLE match_seats (wallet TEXT NOT NULL, match_id TEXT NOT NULL, playing BOOLEAN NOT NULL,
    PRIMARY KEY (wallet, match_id));
CREATE INDEX match_seats_by_playing ON match_seats (playing);
CREATE TABLE invitations (game TEXT NOT NULL, wallet TEXT NOT NULL, id TEXT NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL, PRIMARY KEY (game, wallet));
CREATE INDEX invitations_by_expiry ON invitations (expires_at);
CREATE TABLE lobby_waiters (id SERIAL NOT NULL PRIMARY KEY, connection TEXT NOT NULL UNIQUE,
    process TEXT NOT NULL, game TEXT NOT NULL, wallet TEXT NOT NULL, invitation_id TEXT, inviter TEXT);

CREATE TABLE events (id TEXT NOT NULL PRIMARY KEY, context TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
    title TEXT NOT NULL, game TEXT NOT NULL, best TEXT NOT NULL, options TEXT NOT NULL, seed INTEGER,
    starts_at INTEGER NOT NULL, ends_at INTEGER NOT NULL, tries INTEGER NOT NULL, listed BOOLEAN NOT NULL,
    maker TEXT, made_at INTEGER NOT NULL, source TEXT, featured BOOLEAN NOT NULL, cancelled BOOLEAN NOT NULL,
    final BOOLEAN NOT NULL);
CREATE INDEX events_by_kind ON events (kind, ends_at);
CREATE INDEX events_by_maker ON events (maker, made_at);
CREATE INDEX events_to_settle ON events (final, ends_at);
CREATE TABLE event_tries (ticket_id TEXT NOT NULL PRIMARY KEY, ticket_key BLOB NOT NULL UNIQUE,
    context TEXT NOT NULL, wallet TEXT NOT NULL, attempt TEXT NOT NULL, state TEXT NOT NULL,
    issued_at INTEGER NOT NULL, expires_at INTEGER NOT NULL, expires_site_ms INTEGER NOT NULL,
    issued BLOB NOT NULL, UNIQUE (wallet, context, attempt));
CREATE INDEX event_tries_by_event ON event_tries (context, expires_at);
CREATE INDEX event_tries_to_settle ON event_tries (state, expires_at);
CREATE TABLE event_removals (context TEXT NOT NULL, wallet TEXT NOT NULL, removed_at INTEGER NOT NULL,
    PRIMARY KEY (context, wallet)) WITHOUT ROWID;

CREATE TABLE tournaments (id TEXT NOT NULL PRIMARY KEY, title TEXT NOT NULL, game TEXT NOT NULL,
    format TEXT NOT NULL, rounds INTEGER, capacity INTEGER NOT NULL, starts_at INTEGER NOT NULL, maker TEXT,
    made_at INTEGER NOT NULL, phase TEXT NOT NULL, round INTEGER NOT NULL, version INTEGER NOT NULL);
CREATE INDEX tournaments_by_maker ON tournaments (maker, made_at);
CREATE INDEX tournaments_by_phase ON tournaments (phase, starts_at);
CREATE TABLE tournament_entrants (id SERIAL NOT NULL PRIMARY KEY, tournament TEXT NOT NULL,
    wallet TEXT NOT NULL, status TEXT NOT NULL, seed INTEGER, rating INTEGER, medal INTEGER);
CREATE UNIQUE INDEX tournament_entrants_once ON tournament_entrants (tournament, wallet);
CREATE INDEX tournament_entrants_by_wallet ON tournament_entrants (wallet);
CREATE TABLE tournament_pairings (context TEXT NOT NULL PRIMARY KEY, tournament TEXT NOT NULL,
    round INTEGER NOT NULL, board INTEGER NOT NULL, game INTEGER NOT NULL, first TEXT NOT NULL, second TEXT,
    stage TEXT NOT NULL, match_id TEXT, busy_since INTEGER, result TEXT, walkover BOOLEAN NOT NULL,
    ticket_id TEXT);
CREATE INDEX tournament_pairings_in_order ON tournament_pairings (tournament, round, board, game);
CREATE INDEX tournament_pairings_by_stage ON tournament_pairings (stage, tournament);
CREATE INDEX tournament_pairings_by_ticket ON tournament_pairings (ticket_id);

CREATE TABLE marks (id SERIAL NOT NULL PRIMARY KEY, subject TEXT NOT NULL, kind TEXT NOT NULL,
    source TEXT NOT NULL, detail TEXT NOT NULL, related TEXT, marked_at INTEGER NOT NULL,
    open BOOLEAN NOT NULL, UNIQUE (kind, source));
CREATE INDEX marks_by_subject ON marks (subject);
CREATE INDEX marks_by_state ON marks (open, id);
CREATE TABLE scanned (last_entry INTEGER NOT NULL);
INSERT INTO scanned VALUES (0);
CREATE TABLE fingerprints (setup INTEGER NOT NULL, fingerprint INTEGER NOT NULL, entry INTEGER NOT NULL,
    PRIMARY KEY (setup, fingerprint, entry)) WITHOUT ROWID;
CREATE TABLE desk_challenges (id TEXT NOT NULL PRIMARY KEY, wallet TEXT NOT NULL, audience TEXT NOT NULL,
    message TEXT NOT NULL, act BLOB, expires_at INTEGER NOT NULL);
CREATE INDEX desk_challenges_by_expiry ON desk_challenges (expires_at);
CREATE TABLE desk_sessions (key_hash BLOB NOT NULL PRIMARY KEY, wallet TEXT NOT NULL, audience TEXT NOT NULL,
    expires_at INTEGER NOT NULL);
"""

ASK_TO_LOG_THE_PAST = "INSERT INTO tallies VALUES ('log history', 0)"

# Release 0.1 had tables for Noku alone and for Beads alone, always in SQLite.
ROWS_OF_0_1 = """
DROP VIEW visible_entries;
UPDATE feed SET audience = (
    SELECT json_extract(CAST(record AS TEXT), '$.audience') FROM entries ORDER BY id DESC LIMIT 1);

INSERT INTO board_entries SELECT entry, 'noku/1 high all ' || board, entries.wallet,
    ordered(-score, accepted_at, entry) FROM noku_rounds JOIN entries ON id = entry;
INSERT INTO standings SELECT board_entries.board, board_entries.place, board_entries.wallet, entry
    FROM noku_standings JOIN board_entries USING (entry);
INSERT INTO logs SELECT entry, log_hash, accepted_at FROM noku_rounds JOIN entries ON id = entry
    WHERE log_hash IS NOT NULL;

INSERT INTO ladder_matches SELECT game, id, json_extract(CAST(record AS TEXT), '$.verdict.outcome.result')
    FROM entries WHERE game = 'beads/1';
INSERT INTO ratings SELECT 'beads/1 ladder 000000000', wallet, mu, sigma, rating, wins, 0, losses, 0
    FROM beads_ratings;
INSERT INTO rating_history SELECT 'beads/1 ladder 000000000', entry, wallet,
    row_number() OVER (PARTITION BY wallet ORDER BY entry), rating, change FROM beads_history;
INSERT INTO standings SELECT edition, ordered(-rating, wallet), wallet,
    (SELECT max(entry) FROM beads_history WHERE wallet = ratings.wallet) FROM ratings;

INSERT INTO standing_spans SELECT ranking, level, iif(number < span, X'', min(place)), count(*)
    FROM (SELECT *, row_number() OVER (PARTITION BY ranking ORDER BY place) - 1 AS number FROM standings),
        (SELECT 0 AS level, 128 AS span UNION SELECT 1, 16384)
    GROUP BY ranking, level, number / span;
INSERT INTO tallies SELECT game || tally, max(id) FROM entries JOIN (
        SELECT 'noku/1' AS game, ' high all' AS tally UNION VALUES ('noku/1', ' events'),
        ('beads/1', ' ladder'), ('beads/1', ' tournaments')) USING (game)
    GROUP BY game, tally;

INSERT INTO passes SELECT key_hash, wallet, NULL, expires_at FROM beads_passes;
INSERT INTO invitations SELECT 'beads/1', wallet, id, expires_at FROM beads_invitations;
DROP TABLE noku_rounds; DROP TABLE noku_standings; DROP TABLE noku_blocks; DROP TABLE beads_ratings;
DROP TABLE beads_history; DROP TABLE beads_passes; DROP TABLE beads_invitations; DROP TABLE beads_matches;
"""


def run(db: Connection) -> None:
    run_script(db, TABLES + ASK_TO_LOG_THE_PAST)
    _start_the_log(db)
    if db.dialect.name == "sqlite" and inspect(db).has_table("noku_rounds"):
        sqlite: Any = db.connection.driver_connection
        sqlite.create_function("ordered", -1, _ordered)
        for (state,) in sqlite.execute("SELECT state FROM beads_matches"):
            _add_match(sqlite, json.loads(state))
        run_script(db, ROWS_OF_0_1)


def _ordered(*parts: int | str) -> bytes:
    return b"".join(part.encode() if isinstance(part, str) else (part + 2**63).to_bytes(8) for part in parts)


def _start_the_log(db: Connection) -> None:
    """Make its key, and sign the checkpoint of an empty tree."""
    name, key = f"leaderboard/{secrets.token_hex(8)}", SigningKey.generate()
    body = f"{name}\n0\n{b64encode(sha256().digest()).decode()}\n"
    key_id = sha256(name.encode() + b"\n\x01" + bytes(key.verify_key)).digest()[:4]
    note = f"{body}\n— {name} {b64encode(key_id + key.sign(body.encode()).signature).decode()}\n"
    head = {"name": name, "seed": bytes(key), "secret": secrets.token_bytes(32), "note": note}
    db.execute(text("INSERT INTO log_head VALUES (:name, :seed, :secret, :note)"), head)


def _add_match(sqlite: Any, old: dict[str, Any]) -> None:
    match_id, status, moves = old["id"], old["status"], old["moves"]
    playing, is_open = status == "playing", status in ("playing", "signing")
    last_move_ms = moves[-1][0] if moves else 0
    state = {
        name: old[name] for name in ("id", "ticket", "status", "outcome", "seal", "renewed", "witnessed")
    }
    state |= {"game": "beads/1", "origin": {"kind": "unknown"}, "last_move_ms": last_move_ms, "seats": []}
    # Release 0.1 kept no record of when it stopped, so the thinking since the last move is refunded.
    state["stopwatch"] = {"since_ms": None, "reading_ms": last_move_ms if playing else 0}
    for seat, wallet in enumerate(old["wallets"]):
        sent = [(index, move[1:]) for index, move in enumerate(moves)][seat::2]
        made = {"moves_made": len(sent), "last_sent": sent[-1] if sent else None}
        state["seats"].append({"wallet": wallet, "signature": old["signatures"].get(wallet), **made})
        if is_open:
            sqlite.execute("INSERT INTO match_seats VALUES (?, ?, ?)", (wallet, match_id, playing))
    # It gave a match the id of its invitation, if it had one.
    row = match_id, old["started_at"], match_id, status, 0 if is_open else None, json.dumps(state).encode()
    sqlite.execute("INSERT INTO matches VALUES (?, 'beads/1', ?, ?, ?, 1, ?, ?)", row)
    rows = ((match_id, number, json.dumps(move)) for number, move in enumerate(moves))
    sqlite.executemany("INSERT INTO match_moves VALUES (?, ?, ?)", rows)
