"""Tables change once, all or nothing, and never under a process that serves them."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import Column, inspect

from leaderboard.boards.board import Board
from leaderboard.boards.ranking import Ranking, Standing
from leaderboard.erasure import erase
from leaderboard.schema import SCHEMA
from leaderboard.storage import Schema, Text, UnusableDatabase, has_table, table
from leaderboard.storage.locate import database_at
from leaderboard.storage.schema import STEPS_TAKEN, VERSIONS, stored_versions
from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.site import leaderboard
from tests.support.postgres import Postgres
from tests.support.stored import unpack
from tests.test_imports import reached_from, within

AUTHORS = table("authors", Column("text", Text))
FIRST = Schema([VERSIONS.create], [VERSIONS])
SECOND = Schema([VERSIONS.create, AUTHORS.create], [VERSIONS, AUTHORS])


@pytest.fixture
def migrate(tmp_path, database_url):
    """Gives the stored version, and whether the table of version 2 is there."""

    def run(schema):
        with database_at(tmp_path, database_url) as database:
            database.migrate(schema)
            with database.transaction(write=False) as db:
                return stored_versions(db)[STEPS_TAKEN], has_table(db, "authors")

    return run


def test_a_step_is_taken_once_and_a_newer_database_is_refused(migrate):
    assert [migrate(each) for each in (FIRST, SECOND, SECOND)] == [(1, False), (2, True), (2, True)]
    with pytest.raises(UnusableDatabase, match=r"newer release.*version 2"):
        migrate(FIRST)


def test_a_step_that_fails_changes_nothing(migrate):
    migrate(FIRST)
    with pytest.raises(ZeroDivisionError):
        migrate(Schema([*SECOND.steps, lambda _db: 1 / 0], SECOND.tables))
    assert migrate(FIRST) == (1, False)


async def test_nothing_is_upgraded_while_an_older_process_serves(migrate, tmp_path, database_url):
    with database_at(tmp_path, database_url) as serving:
        serving.claim()
        serving.migrate(FIRST)
        async with serving.connected():
            with pytest.raises(UnusableDatabase, match="is serving"):
                migrate(SECOND)
            assert migrate(FIRST) == (1, False)


@pytest.mark.databases("postgres")
def test_processes_that_start_together_make_the_tables_and_catch_up_once(migrate, postgres, database_url):
    with ThreadPoolExecutor(3) as threads:
        assert set(threads.map(migrate, [SCHEMA] * 3)) == {(len(SCHEMA.steps), False)}
    assert postgres.execute("SELECT count(*) FROM log_leaves", database_url) == [(1,)]


def test_tables_that_no_release_wrote_are_refused(migrate, tmp_path, database_url):
    with database_at(tmp_path, database_url) as database, database.exclusive() as db:
        VERSIONS.create(db)
        db.execute(VERSIONS.insert(), {"name": "entries", "version": 2})
    with pytest.raises(UnusableDatabase, match="No release"):
        migrate(SCHEMA)


def test_a_step_imports_no_live_code():
    reached = reached_from("leaderboard.migrations")
    assert [name for name in reached if within(name, "leaderboard", "verifier", "rules")] == []


def test_an_erasure_knows_every_table_that_names_a_wallet():
    assert {each for each in SCHEMA.tables if "wallet" in each.c} == {*erase.WITH_A_STEP, *erase.OWN_ROWS}


@pytest.mark.parametrize("start", ["nothing", "0.2"])
def test_the_steps_build_exactly_the_tables_that_the_code_defines(start, request, tmp_path, database_url):
    if start == "0.2":
        unpack("site-0.2-postgres" if database_url else "site-0.2", tmp_path)
        if database_url:
            request.getfixturevalue("postgres").execute((tmp_path / "postgres.sql").read_text(), database_url)
    with database_at(tmp_path / "data/leaderboard", database_url) as database:
        database.migrate(SCHEMA)
        with database.transaction(write=True) as db:
            built = described(db)
            for name in built:
                db.exec_driver_sql(f"DROP TABLE {name}")
            for each in SCHEMA.tables:
                each.create(db)
            assert built == described(db)


def described(db):
    found = inspect(db)

    def in_words(parts):
        """An index's condition is an object that equals no other."""
        return [json.dumps(part, default=lambda each: getattr(each, "text", repr(each))) for part in parts]

    return {
        name: [
            [column.replace('"FALSE"', '"0"') for column in in_words(found.get_columns(name))],
            sorted(in_words([*found.get_indexes(name), *found.get_unique_constraints(name)])),
            found.get_pk_constraint(name),
            db.dialect.name == "sqlite" and found.get_table_options(name),
        ]
        for name in found.get_table_names()
    }


def test_a_long_board_of_0_1_has_every_rank_and_takes_more(tmp_path):
    unpack("site-0.1", tmp_path)
    data, entry_ids = tmp_path / "data/leaderboard", range(100, 500)
    with closing(sqlite3.connect(data / FILE_NAME)) as db, db:
        for n in entry_ids:
            entry = "?1, ?1, game, ?1, NULL, 250 - ?1, accepted_at, NULL, signals, record"
            db.execute(f"INSERT INTO entries SELECT {entry} FROM entries WHERE id = 1", (n,))
            db.execute("INSERT INTO noku_rounds VALUES (?1, ?1, 'long', ?1, NULL)", (n,))
            db.execute("INSERT INTO noku_standings VALUES ('long', ?1, ?1, ?1)", (n,))
    with database_at(data, None) as database:
        database.migrate(SCHEMA)
        with database.transaction(write=True) as db:
            board = Board("noku/1", "long")
            ranks = Ranking(db, board.name)
            ranks.put(Standing(board.place(151, None, 0, 1), "best", 1))
            assert [ranks.rank(str(wallet)) for wallet in ("best", *entry_ids)] == [*range(1, 402)]
            assert [ranks.page(rank, 1)[0][1].entry for rank in range(2, 402)] == [*entry_ids]


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_text("someone's notes")
    with database_at(tmp_path, None) as database, pytest.raises(UnusableDatabase, match="not a database"):
        database.migrate(SCHEMA)
    assert (tmp_path / FILE_NAME).read_text() == "someone's notes"


@pytest.mark.parametrize(
    "url",
    [
        "mysql://site:hunter2@127.0.0.1/site",
        "site:hunter2@127.0.0.1/site",
        "postgresql://site:x@hunter2@127.0.0.1/site",
        "postgresql://site:hunter2/x@127.0.0.1/site",
        "postgresql://site:hunter2%zz@127.0.0.1/site",
    ],
)
def test_a_mistyped_url_is_named_without_its_password(url):
    with pytest.raises(UnusableDatabase, match="must look like") as refusal:
        database_at(None, url)
    assert "hunter2" not in str(refusal.value)


def test_a_shared_database_needs_a_shared_verifier(postgres):
    assert "needs --verifier" in leaderboard("serve", "--database", postgres.url(), exit_code=1)


@pytest.mark.slow
def test_the_password_comes_from_a_variable_or_a_file_and_is_never_printed(tmp_path):
    password = "p@ss/w'rd %41"
    (tmp_path / "password").write_text(f"{password}\r\n", encoding="utf-8-sig")
    with Postgres(password=password) as server:
        with database_at(None, server.url(), password) as database:
            database.migrate(SCHEMA)
        listing = ("review", "list", "--database", server.url())
        assert "No entry" in leaderboard(*listing, LEADERBOARD_DATABASE_PASSWORD=password)
        assert "No entry" in leaderboard(
            *listing, LEADERBOARD_DATABASE_PASSWORD_FILE=str(tmp_path / "password")
        )
        refusal = leaderboard(*listing, exit_code=1, LEADERBOARD_DATABASE_PASSWORD="hunter2")
    assert "password authentication failed" in refusal
    assert "hunter2" not in refusal
