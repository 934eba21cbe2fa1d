"""A round takes little room, and the step that made it so loses nothing."""

import pytest
from sqlalchemy import func, select

from benchmarks import site_bytes
from leaderboard.accepts.entries import ENTRIES
from leaderboard.boards.copies import LOGS
from leaderboard.boards.standings import PLACES
from leaderboard.built_in import GAMES
from leaderboard.catalog import Catalog
from leaderboard.migrations import STEPS, step8_size
from leaderboard.moderation.scanner import Scanner
from leaderboard.moderation.schema import FINGERPRINTS
from leaderboard.schema import SCHEMA
from leaderboard.storage import Schema
from leaderboard.storage.locate import database_at
from leaderboard.storage.transfer import transfer
from tests.support.stored import unpack


@pytest.fixture
def released(request, tmp_path, database_url):
    """The database that 0.2 wrote."""
    unpack("site-0.2-postgres" if database_url else "site-0.2", tmp_path)
    if database_url:
        request.getfixturevalue("postgres").execute((tmp_path / "postgres.sql").read_text(), database_url)
    with database_at(tmp_path / "data/leaderboard", database_url) as database:
        yield database


def rows_of(database, *tables):
    with database.transaction(write=False) as db:
        return [sorted(db.execute(select(table))) for table in tables]


def test_the_step_keeps_every_place_and_log_and_the_detectors_find_their_fingerprints(released, tmp_path):
    released.migrate(Schema(STEPS[: STEPS.index(step8_size.run)], [], SCHEMA.released))
    before = rows_of(released, PLACES, LOGS)
    released.migrate(SCHEMA)
    assert all(before)
    assert rows_of(released, PLACES, LOGS) == before

    [stored] = rows_of(released, FINGERPRINTS)
    scanner = Scanner(released, Catalog(GAMES).games, int)
    with released.transaction(write=False) as db:
        seen = scanner._read(db, sorted({row.entry for row in stored}))
    sought = {(row["fingerprint"], row["entry"]) for each in seen for row in each.fingerprints}
    assert set() < sought <= set(map(tuple, stored))


def test_a_copy_packs_what_a_release_stored_and_gives_the_same_records(released, tmp_path):
    released.migrate(SCHEMA)
    with database_at(tmp_path / "copy", None) as copy:
        transfer(released, copy, SCHEMA)
        assert rows_of(copy, ENTRIES) == rows_of(released, ENTRIES)
        sizes = (rows_of(each, func.sum(func.length(ENTRIES.c.record)))[0][0][0] for each in (copy, released))
        assert next(sizes) < 0.75 * next(sizes)


@pytest.mark.slow
async def test_the_benchmark_counts_rounds_into_every_part(database_url):
    # Fingerprints are stored once a setup has two rounds.
    accepts = [*site_bytes.records(100, 1), *site_bytes.records(100, 2)]
    gained = await site_bytes.measure(accepts, database_url)
    assert {"entries", "log_leaves", "board_entries", "standings", "logs", "fingerprints"} <= gained.keys()
