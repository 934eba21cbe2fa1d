"""Format 1, written out by hand. Every later version must still open all of this."""

import json
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from tests.ledger.claims import accept, new_claim, whole_feed
from verifier.ledger import Entry, LedgerUnfit
from verifier.ledger.redis.ledger import cluster_tags, part_number

TICKET_ID, CLAIM_ID = "0123456789abcdef" * 2, "c" * 32
CURSOR_AFTER_6 = "c1kZOsYWJjZGVmMDEyMzQ1BgA"

SQLITE_1 = f"""
PRAGMA application_id = 1381387335;
PRAGMA user_version = 1;
CREATE TABLE history (era TEXT NOT NULL, trusted_from_ms INTEGER NOT NULL);
CREATE TABLE tickets (ticket_id TEXT NOT NULL UNIQUE, claim_id TEXT NOT NULL,
                      remember_until_ms INTEGER NOT NULL, verdict BLOB NOT NULL);
CREATE INDEX tickets_by_age ON tickets (remember_until_ms);
CREATE TABLE feed (number INTEGER PRIMARY KEY AUTOINCREMENT, at_ms INTEGER NOT NULL, record BLOB NOT NULL);
CREATE TABLE probe (id INTEGER PRIMARY KEY, filler BLOB NOT NULL);
INSERT INTO history VALUES ('abcdef012345', 1700000000000);
INSERT INTO tickets VALUES ('{TICKET_ID}', '{CLAIM_ID}', 1900000000000, CAST('verdict' AS BLOB));
INSERT INTO feed VALUES (7, 1800000000000, CAST('record' AS BLOB));
"""
MARK_1 = b"\x01abcdef012345\0\0\0\0\0\0\0\x07"


def write_sqlite(folder, script):
    with closing(sqlite3.connect(folder / "ledger.sqlite3")) as database:
        database.executescript(script)
    (folder / "ledger.mark").write_bytes(MARK_1)


def write_redis(redis, version):
    info = redis.info()
    history = {
        "format": version,
        "era": "abcdef012345",
        "number": 7,
        "at_ms": 1_800_000_000_000,
        "trusted_from_ms": 1_700_000_000_000,
        "ended": [["000000000000", 3]],
        "evicted": 0,
        "run_id": info["run_id"],
        "replid": info["master_replid"],
        "identity": "",
        "durable": False,
    }
    redis.command("SET", "verifier:{all}:history", json.dumps(history))
    redis.command("SET", f"verifier:{{all}}:t:{TICKET_ID}", f"{CLAIM_ID}verdict")
    redis.command("XADD", "verifier:{all}:feed", "1800000000000-7", "r", "record")


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_format_1_opens_with_nothing_void(kind, redis, opened, clock, tmp_path):
    write_sqlite(tmp_path, SQLITE_1)
    write_redis(redis, version=1)
    waiting = new_claim(clock)
    ledger = await opened(redis.url if kind == "redis" else None, data_dir=tmp_path)
    assert await ledger.find(TICKET_ID) == Entry(CLAIM_ID, b"verdict")
    assert await ledger.claim(waiting)
    assert await whole_feed(ledger, CURSOR_AFTER_6) == [b"record", waiting.record]


async def test_redis_holds_a_round_packed_and_tells_earlier_releases_so(redis, opened, clock):
    write_redis(redis, version=1)
    ledger = await opened(redis.url)
    claim = replace(new_claim(clock), verdict=b'{"a":"%s"}' % (b"v" * 600), record=b"[%s1]" % (b"1," * 900))
    assert await ledger.claim(claim) == await ledger.find(claim.ticket_id)
    assert await whole_feed(ledger) == [b"record", claim.record]
    assert redis.command("STRLEN", f"verifier:{{all}}:t:{claim.ticket_id}") < 100
    assert json.loads(redis.command("GET", "verifier:{all}:history"))["format"] == 2


async def test_a_newer_database_is_refused_and_left_alone(opened, tmp_path):
    write_sqlite(tmp_path, SQLITE_1 + "PRAGMA user_version = 3;")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(LedgerUnfit, match="newer version"):
        await opened(data_dir=tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


async def test_a_newer_redis_ledger_is_refused_and_left_alone(redis, opened, clock):
    write_redis(redis, version=3)
    changes = redis.info()["rdb_changes_since_last_save"]
    with pytest.raises(LedgerUnfit, match="newer version"):
        await opened(redis.url)
    assert redis.info()["rdb_changes_since_last_save"] == changes
    await accept(await opened(f"{redis.url}/1"), clock)


def test_a_ticket_keeps_its_place_in_a_cluster():
    assert " ".join(cluster_tags()) == "10 3 61 43 11 2 60 42 12 1 63 41 13 0 62 40"
    assert part_number(TICKET_ID, parts=16) == 14
