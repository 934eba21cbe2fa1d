"""Transactions, messages and leases behave alike on both databases."""

import asyncio
import os
import threading
from contextlib import AsyncExitStack

import pytest
from sqlalchemy import Column, event, insert, select, update

from leaderboard.storage import (
    DatabaseAway,
    DiskFull,
    Integer,
    Schema,
    Text,
    insert_new,
    lock,
    publish,
    table,
    upsert,
)
from leaderboard.storage import database as database_module
from leaderboard.storage.locate import database_at
from leaderboard.storage.schema import VERSIONS
from tests.leaderboard.full_disk import full_postgres, full_process, full_sqlite
from tests.support.postgres import Postgres

NOTES = table("notes", Column("name", Text, primary_key=True), Column("count", Integer))
PATIENCE_S = 30


def notes(db):
    return dict(db.execute(select(NOTES).order_by(NOTES.c.name)).all())


def note(db, name, count=0):
    db.execute(insert(NOTES).values(name=name, count=count))


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            await asyncio.sleep(0.01)


@pytest.fixture
async def connect(tmp_path):
    async with AsyncExitStack() as stack:

        async def connected(url):
            database = stack.enter_context(database_at(tmp_path, url))
            database.claim()
            database.migrate(Schema((VERSIONS.create, NOTES.create), (VERSIONS, NOTES)))
            await stack.enter_async_context(database.connected())
            return database

        yield connected


@pytest.fixture
async def database(database_url, connect):
    return await connect(database_url)


@pytest.fixture(scope="module")
def own_server():
    with Postgres() as server:
        yield server


async def test_a_write_that_raises_is_undone_alone_with_its_messages(database):
    heard = []
    database.subscribe("notes", heard.append, lambda: None)

    def write(db, name):
        note(db, name)
        publish(db, "notes", name)
        if name == "bad":
            raise LookupError(name)
        return name

    answers = await asyncio.gather(
        *(database.write(write, name) for name in ("a", "bad", "c")), return_exceptions=True
    )
    assert [str(answer) for answer in answers] == ["a", "bad", "c"]
    assert isinstance(answers[1], LookupError)
    assert list(await database.read(notes)) == ["a", "c"]
    await database.publish("another", "unheard")
    await database.publish("notes", "last\nline")
    await until(lambda: "last\nline" in heard)
    assert sorted(heard) == ["a", "c", "last\nline"]


@pytest.mark.databases("sqlite")
async def test_writes_that_wait_together_share_a_commit(database, monkeypatch):
    monkeypatch.setattr("leaderboard.storage.sqlite.LONGEST_GROUP_S", PATIENCE_S)
    commits, all_asked = [], threading.Event()
    event.listen(database._engine, "commit", commits.append)
    first = database.write(lambda _db: all_asked.wait(PATIENCE_S))
    writes = asyncio.gather(first, *(database.write(note, str(number)) for number in range(50)))
    await asyncio.sleep(0)
    all_asked.set()
    await writes
    assert len(commits) == 1
    assert len(await database.read(notes)) == 50


async def test_a_lock_makes_writes_take_turns(database):
    def add_one(db):
        lock(db, "count")
        upsert(db, NOTES, {"name": "n", "count": notes(db).get("n", 0) + 1})

    await asyncio.gather(*(database.write(add_one) for _ in range(40)))
    assert await database.read(notes) == {"n": 40}


async def test_a_read_sees_one_snapshot(database):
    def read_around_a_write(db):
        before = notes(db)
        with database.transaction(write=True) as other:
            note(other, "later")
        return before, notes(db)

    assert await database.read(read_around_a_write) == ({}, {})


async def test_text_and_numbers_are_kept_and_sorted_alike(database):
    rows = [{"name": name, "count": -(2**63) + 1} for name in ("b", "é", "B", "a", "_")]
    await database.write(upsert, NOTES, rows)
    assert not await database.write(insert_new, NOTES, {"name": "a", "count": 1})
    assert list((await database.read(notes)).items()) == [(name, -(2**63) + 1) for name in "B_abé"]
    assert await database.read(lambda db: db.scalar(select(NOTES).where(NOTES.c.name == "a\0"))) is None


async def test_a_full_disk_is_named_and_reads_go_on(database, database_url):
    failures = []
    database.on_write_failure.append(lambda: failures.append(1))
    await database.write(note, "kept")
    with full_postgres(database_url) if database_url else full_sqlite(database):
        with pytest.raises(DiskFull, match="full"):
            await database.write(note, "refused")
        assert await database.read(notes) == {"kept": 0}
    await database.write(note, "later")
    assert failures == [1]


@pytest.mark.databases("sqlite")
async def test_a_file_that_the_system_will_not_let_grow_is_named_as_a_full_disk(database):
    await database.write(note, "kept")
    with full_process(os.getpid()):
        [refusal] = await asyncio.gather(database.write(note, "refused"), return_exceptions=True)
        seen = await database.read(notes)
    assert (type(refusal), seen) == (DiskFull, {"kept": 0})


async def test_after_unsubscribing_nothing_is_heard_and_a_broken_subscriber_stops_no_other(database):
    gone, heard = [], []
    database.subscribe("c", lambda _text: 1 / 0, lambda: None)
    database.subscribe("c", gone.append, lambda: None)()
    database.subscribe("c", heard.append, lambda: None)
    await database.publish("c", "text")
    await until(lambda: heard)
    assert gone == []
    with pytest.raises(ValueError, match="at most"):
        await database.publish("c", "x" * 8000)


@pytest.mark.databases("postgres")
async def test_a_deadlock_is_tried_again(database):
    await database.write(upsert, NOTES, [{"name": name, "count": 0} for name in "ab"])
    both_hold_one, attempts = threading.Barrier(2, timeout=PATIENCE_S), []

    def add_to(db, names):
        db.exec_driver_sql("SET LOCAL deadlock_timeout = '20ms'")
        attempts.append(names)
        for name in names:
            db.execute(update(NOTES).where(NOTES.c.name == name).values(count=NOTES.c.count + 1))
            if name == names[0] and attempts.count(names) == 1:
                both_hold_one.wait()

    await asyncio.gather(database.write(add_to, "ab"), database.write(add_to, "ba"))
    assert (await database.read(notes), len(attempts)) == ({"a": 2, "b": 2}, 3)


@pytest.mark.databases("postgres")
async def test_one_process_has_a_lease_and_another_takes_over_its_work(database, database_url, connect):
    other, working = await connect(database_url), []

    async def run(process):
        async def work():
            working.append(process)
            try:
                await asyncio.Event().wait()
            finally:
                working.remove(process)

        await process.leases.run("job", work)

    first = asyncio.create_task(run(database))
    await until(lambda: working)
    second = asyncio.create_task(run(other))
    assert not await other.leases.take("job")
    assert (await other.leases.is_taken("job"), await other.leases.is_taken("no job")) == (True, False)
    first.cancel()
    await until(lambda: working == [other])
    assert (database.leases.holds("job"), other.leases.holds("job")) == (False, True)
    second.cancel()
    await asyncio.wait([first, second])
    assert not await database.leases.is_taken("job")


@pytest.mark.slow
async def test_through_a_restart_calls_fail_clearly_leases_end_and_subscribers_hear_of_the_gap(
    own_server, connect
):
    url = own_server.new_database()
    database, other, heard = await connect(url), await connect(url), []
    database.subscribe("c", heard.append, lambda: heard.append("gap"))
    assert await database.leases.take("job")
    await other.write(note, "before")

    own_server.stop()
    with pytest.raises(DatabaseAway):
        await database.write(note, "never")
    with pytest.raises(DatabaseAway):
        await database.check()
    await until(lambda: not database.leases.holds("job"))

    own_server.start()
    await until(lambda: heard == ["gap"])
    await other.publish("c", "on a pooled connection that had died")
    await until(lambda: len(heard) == 2)
    assert await database.read(notes) == {"before": 0}


@pytest.mark.slow
async def test_a_server_that_hangs_is_given_up_on_and_holds_no_thread(own_server, connect, monkeypatch):
    database = await connect(own_server.new_database())
    await database.write(note, "before")
    assert await database.leases.take("job")
    with own_server.frozen(), monkeypatch.context() as patch:
        patch.setattr(database_module, "TIMEOUT_S", 0.2)
        patch.setattr("leaderboard.storage.postgres.sessions.ANSWER_TIMEOUT_S", 0.2)
        with pytest.raises(DatabaseAway, match="no answer"):
            await database.write(note, "never")
        await until(lambda: not database.leases.holds("job"))
        await until(lambda: database._writing.pool.checkedout() == 0)
    assert await database.read(notes) == {"before": 0}
