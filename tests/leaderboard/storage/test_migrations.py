"""Tables change once, all or nothing, and never under a process that serves them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import Column

from leaderboard.built_in.catalog import SCHEMAS
from leaderboard.storage import Schema, Text, UnusableDatabase, has_table, table
from leaderboard.storage.locate import database_at
from leaderboard.storage.migrations import stored_versions
from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.site import leaderboard
from tests.support.postgres import Postgres

NOTES, AUTHORS = (table(name, Column("text", Text)) for name in ("notes", "authors"))
FIRST = Schema("notes", (NOTES,))
SECOND = Schema("notes", (NOTES, AUTHORS), upgrades=(AUTHORS.create,))


@pytest.fixture
def migrate(tmp_path, database_url):
    """Gives the stored version, and whether the table of version 2 is there."""

    def run(*schemas):
        with database_at(tmp_path, database_url) as database:
            database.migrate(schemas)
            with database.transaction(write=False) as db:
                return stored_versions(db).get("notes"), has_table(db, "authors")

    return run


def test_a_step_is_taken_once_and_a_newer_database_is_refused(migrate):
    assert [migrate(each) for each in (FIRST, SECOND, SECOND)] == [(1, False), (2, True), (2, True)]
    for older in ([FIRST], []):
        with pytest.raises(UnusableDatabase, match=r"newer release.*version 2"):
            migrate(*older)


def test_a_step_that_fails_changes_nothing(migrate):
    migrate(FIRST)
    with pytest.raises(ZeroDivisionError):
        migrate(Schema("notes", upgrades=(AUTHORS.create, lambda _db: 1 / 0)))
    assert migrate(FIRST) == (1, False)


async def test_nothing_is_upgraded_while_an_older_process_serves(migrate, tmp_path, database_url):
    with database_at(tmp_path, database_url) as serving:
        serving.claim()
        serving.migrate([FIRST])
        async with serving.connected():
            with pytest.raises(UnusableDatabase, match="is serving"):
                migrate(SECOND)
            assert migrate(FIRST) == (1, False)


@pytest.mark.databases("postgres")
def test_processes_that_start_together_make_the_tables_once(migrate):
    with ThreadPoolExecutor(3) as threads:
        assert set(threads.map(lambda _: migrate(SECOND, *SCHEMAS), range(3))) == {(2, True)}


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_text("someone's notes")
    with database_at(tmp_path, None) as database, pytest.raises(UnusableDatabase, match="not a database"):
        database.migrate(SCHEMAS)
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
            database.migrate(SCHEMAS)
        listing = ("review", "list", "--database", server.url())
        assert "No entry" in leaderboard(*listing, LEADERBOARD_DATABASE_PASSWORD=password)
        assert "No entry" in leaderboard(
            *listing, LEADERBOARD_DATABASE_PASSWORD_FILE=str(tmp_path / "password")
        )
        refusal = leaderboard(*listing, exit_code=1, LEADERBOARD_DATABASE_PASSWORD="hunter2")
    assert "password authentication failed" in refusal
    assert "hunter2" not in refusal
