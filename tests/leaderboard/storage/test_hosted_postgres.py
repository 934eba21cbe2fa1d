"""PostgreSQL as hosts set it up: with default grants, behind a pooler, over TLS, in another encoding."""

import os
import secrets
import shutil
import subprocess

import psycopg
import pytest
from sqlalchemy import Column

from leaderboard.app import open_database
from leaderboard.runtime.settings import CannotStart, Settings
from leaderboard.schema import SCHEMA
from leaderboard.storage import Schema, Text, serial_id, table
from tests.leaderboard.site import leaderboard
from tests.leaderboard.storage.test_database import until
from tests.support.pgbouncer import pgbouncer
from tests.support.postgres import USER, Postgres

REACHED = """
    SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND CASE relkind
        WHEN 'S' THEN has_sequence_privilege('{0}', oid, 'USAGE, SELECT, UPDATE')
        WHEN 'i' THEN false
        ELSE has_table_privilege('{0}', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER')
    END UNION ALL
    SELECT proname FROM pg_proc
    WHERE pronamespace = 'public'::regnamespace AND has_function_privilege('{0}', oid, 'EXECUTE')
"""


class Hosted:
    """A database of an ordinary role. It grants all that the role makes to a stranger, and to everybody."""

    def __init__(self, server):
        self._server, tag = server, secrets.token_hex(4)
        self.owner, self.stranger = f"owner_{tag}", f"Web 100% {tag}"
        server.execute(f'CREATE ROLE {self.owner} LOGIN; CREATE ROLE "{self.stranger}"')
        server.execute(f"CREATE DATABASE site_{tag} OWNER {self.owner}")
        self.url = server.url(f"site_{tag}").replace(f"{USER}@", f"{self.owner}@")
        for kind in ("TABLES", "SEQUENCES", "FUNCTIONS"):
            self.execute(f'ALTER DEFAULT PRIVILEGES GRANT ALL ON {kind} TO "{self.stranger}", PUBLIC')

    def execute(self, statement):
        return self._server.execute(statement, self.url)

    def reached(self):
        return [name for (name,) in self.execute(REACHED.format(self.stranger))]


@pytest.fixture
def hosted(postgres):
    return Hosted(postgres)


def start(url):
    with open_database(Settings(database=url)) as database:
        assert database.exists()


def test_another_role_reaches_nothing_of_a_new_site_or_of_a_later_migration(hosted):
    hosted.execute("CREATE TABLE of_another_program (id int)")
    with open_database(Settings(database=hosted.url)) as database:
        assert hosted.reached() == ["of_another_program"]
        later = table("later", serial_id(), Column("note", Text))
        database.migrate(Schema([*SCHEMA.steps, later.create], [*SCHEMA.tables, later]))
    assert hosted.reached() == ["of_another_program"]


def test_an_upgrade_takes_back_what_was_granted_and_says_so(hosted, caplog):
    start(hosted.url)
    assert not caplog.text
    for kind in ("TABLES", "SEQUENCES"):
        hosted.execute(f'GRANT ALL ON ALL {kind} IN SCHEMA public TO "{hosted.stranger}" WITH GRANT OPTION')
    assert {"log_head", "log_queue_id_seq"} < set(hosted.reached())
    start(hosted.url)
    assert hosted.reached() == []
    assert hosted.stranger in caplog.text


@pytest.mark.databases("sqlite")
def test_another_role_reaches_nothing_of_a_copy_or_a_restore(hosted, database, tmp_path):
    database.close()
    leaderboard("copy", "--data", database.folder, "--to", hosted.url)
    assert hosted.reached() == []
    leaderboard("backup", tmp_path / "backup", "--data", database.folder)
    leaderboard("restore", tmp_path / "backup", "--database", hosted.url, "--replace")
    assert hosted.reached() == []


@pytest.mark.slow
@pytest.mark.parametrize("in_turn", [0, 1])
@pytest.mark.parametrize("backends", [1, 2, 3])
def test_a_pooler_in_transaction_mode_is_refused_with_the_cause(postgres, backends, in_turn):
    with (
        postgres.temporary_database() as url,
        pgbouncer(postgres, url, pool_mode="transaction", server_round_robin=in_turn) as pooled,
    ):
        busy = [psycopg.connect(pooled) for _ in range(backends)]
        for each in busy:
            each.execute("SELECT 1")
        for each in busy:
            each.commit()
            each.close()
        with pytest.raises(CannotStart, match=r"pooler in transaction mode.*direct address"):
            start(pooled)
        assert postgres.execute("SHOW statement_timeout", pooled) == [("0",)]


@pytest.mark.slow
async def test_through_a_pooler_in_session_mode_messages_and_leases_work(postgres):
    with (
        postgres.temporary_database() as url,
        pgbouncer(postgres, url, pool_mode="session") as pooled,
        open_database(Settings(database=pooled)) as one,
        open_database(Settings(database=pooled)) as other,
    ):
        async with one.connected(), other.connected():
            heard = []
            other.subscribe("moves", heard.append, lambda: None)
            await one.publish("moves", "e4")
            await until(lambda: heard)
            assert [await each.leases.take("job") for each in (one, other)] == [True, False]


def test_a_database_that_cannot_hold_every_name_is_refused_with_the_cure(postgres, tmp_path):
    name = f"latin_{secrets.token_hex(4)}"
    postgres.execute(f"CREATE DATABASE {name} ENCODING 'LATIN1' TEMPLATE template0")
    with pytest.raises(CannotStart, match=r"is in LATIN1.*--encoding UTF8"):
        start(postgres.url(name))
    with open_database(Settings(data=tmp_path)):
        pass
    assert "LATIN1" in leaderboard("copy", "--data", tmp_path, "--to", postgres.url(name), exit_code=1)


def test_an_encoding_in_the_url_changes_nothing(hosted):
    start(f"{hosted.url}?client_encoding=LATIN1")


def test_a_role_that_may_make_no_table_is_told_what_to_do(hosted):
    hosted.execute("CREATE SCHEMA closed; REVOKE CREATE ON SCHEMA closed FROM CURRENT_USER")
    with pytest.raises(CannotStart, match=r"permission denied for schema closed\. Give .* createdb"):
        start(f"{hosted.url}?options=-csearch_path%3Dclosed")


@pytest.fixture(scope="module")
def over_tls():
    with Postgres() as server:
        data = server.folder / "data"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=localhost"
        files = ["-keyout", data / "server.key", "-out", data / "server.crt"]
        subprocess.run([*request.split(), *files], check=True, capture_output=True)
        shutil.chown(data / "server.key", data.owner())
        server.execute("ALTER SYSTEM SET ssl = on")
        server.restart()
        yield server


@pytest.mark.slow
@pytest.mark.parametrize("query", ["sslmode=verify-full", "sslrootcert=system"])
def test_a_certificate_is_checked_against_the_systems_roots(over_tls, monkeypatch, tmp_path, query):
    monkeypatch.setenv("HOME", str(tmp_path))
    by_address = f"{over_tls.url()}?{query}"
    by_name = by_address.replace("127.0.0.1", "localhost") + "&hostaddr=127.0.0.1"
    with pytest.raises(CannotStart, match="certificate verify failed"):
        start(by_name)
    monkeypatch.setenv("SSL_CERT_FILE", os.fspath(over_tls.folder / "data/server.crt"))
    start(by_name)
    with pytest.raises(CannotStart, match="does not match host name"):
        start(by_address)


@pytest.mark.slow
def test_roots_of_ones_own_come_first_and_libpqs_advice_is_shown_whole(over_tls, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    url = over_tls.url().replace("127.0.0.1", "localhost") + "?hostaddr=127.0.0.1&sslmode=verify-full"
    with pytest.raises(CannotStart, match=r"does not exist\. Either provide the file"):
        start(f"{url}&sslrootcert={tmp_path}/missing.crt")
    (tmp_path / ".postgresql").mkdir()
    shutil.copy(over_tls.folder / "data/server.crt", tmp_path / ".postgresql/root.crt")
    start(url)
