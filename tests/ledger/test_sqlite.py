import asyncio
import fcntl
import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from tests.ledger.claims import (
    HOUR_MS,
    accept,
    assert_away_in_time,
    entry_of,
    eventually,
    move,
    new_claim,
    retried,
    rival_of,
    whole_feed,
)
from tests.ledger.losses import assert_intact, assert_loss_is_noticed
from tests.support.ledger_time import age_sqlite
from verifier.ledger import LedgerUnfit


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def query(data, sql):
    with closing(sqlite3.connect(data / "ledger.sqlite3")) as database:
        return database.execute(sql).fetchall()


async def test_processes_that_race_and_are_killed_win_each_ticket_once_and_for_good(opened, data):
    wins = []

    async def race_until_killed(claim_id):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.ledger.claiming_process", data, claim_id),
            stdout=asyncio.subprocess.PIPE,
            cwd=Path(__file__).parents[2],
        )
        try:
            lines = [await process.stdout.readline() for _ in range(200)]
        finally:
            process.kill()
        lines += (await process.communicate())[0].splitlines(keepends=True)
        assert all(lines)
        wins.extend((line.decode().strip(), claim_id) for line in lines if line.endswith(b"\n"))

    for claim_ids in ("abc", "def"):
        await asyncio.gather(*(race_until_killed(digit * 32) for digit in claim_ids))

    ledger = await opened()
    entries = await asyncio.gather(*(retried(ledger.find, ticket_id) for ticket_id, _ in wins))
    assert [entry.claim_id for entry in entries] == [claim_id for _, claim_id in wins]
    in_feed = Counter(await whole_feed(ledger))
    assert set(in_feed.values()) == {1}
    assert {ticket_id.encode() for ticket_id, _ in wins} <= in_feed.keys()


async def test_every_commit_is_synced_and_a_batch_is_one_commit(opened, clock):
    ledger, statements = await opened(), []

    def spy(work):
        work.database.set_trace_callback(statements.append)
        return work.database.execute("SELECT * FROM pragma_journal_mode, pragma_synchronous").fetchone()

    assert await ledger._transact(spy) == ("wal", 2)
    await asyncio.gather(*(ledger.claim(new_claim(clock)) for _ in range(100)))
    assert sum(statement.startswith("INSERT INTO tickets") for statement in statements) == 1


@pytest.mark.parametrize("pattern", ["*", "*.sqlite3", "*.sqlite3*", "*.mark"])
async def test_deleting_files_under_running_workers_is_a_loss(pattern, opened, clock, data):
    ledger, other = await opened(), await opened()
    async with assert_loss_is_noticed(ledger, clock):
        for file in list(data.glob(pattern)):
            file.unlink()
    claim = await accept(other, clock)
    assert await ledger.claim(rival_of(claim)) == entry_of(claim)


async def test_deleting_the_log_alone_lets_no_ticket_count_twice(opened, clock, data):
    ledger = await opened()
    used = await accept(ledger, clock)
    (data / "ledger.sqlite3-wal").unlink()
    fresh = await accept(ledger, clock)
    other = await opened()
    assert await other.claim(rival_of(used)) in (None, entry_of(used))
    assert await other.claim(rival_of(fresh)) == entry_of(fresh)


async def test_a_loss_is_noticed_while_idle(opened, clock, data, caplog):
    ledger = await opened()
    assert caplog.messages == []
    data.rename(data.with_name("gone"))
    await eventually(lambda: "deleted or replaced" in caplog.text)
    claim = new_claim(clock)
    clock.advance(45_000)
    assert await ledger.claim(claim) == entry_of(claim)


@pytest.mark.parametrize("restored", ["file while stopped", "file while running", "folder while running"])
async def test_an_older_copy_is_a_loss(restored, opened, clock, data, tmp_path):
    ledger = await opened()
    kept = await accept(ledger, clock)
    await ledger.close()
    backup = shutil.copytree(data, tmp_path / "backup")
    ledger = await opened()
    lost = await accept(ledger, clock)

    if restored == "file while stopped":
        await ledger.close()
        shutil.copyfile(backup / "ledger.sqlite3", data / "ledger.sqlite3")
        ledger = await opened()
    elif restored == "file while running":
        (backup / "ledger.sqlite3").replace(data / "ledger.sqlite3")
    else:
        data.rename(tmp_path / "gone")
        backup.rename(data)

    assert await retried(ledger.claim, rival_of(lost)) is None
    assert await ledger.claim(rival_of(kept)) == entry_of(kept)
    await accept(ledger, clock)


async def test_a_worker_stuck_in_its_turn_makes_the_others_fail_closed(opened, clock, data):
    ledger = await opened()
    async with assert_intact(ledger, clock):
        with (data / "ledger.mark").open("rb") as mark:
            fcntl.flock(mark, fcntl.LOCK_EX)
            await assert_away_in_time(ledger.find("0" * 32), ledger.feed(None, 1), ledger.check())


async def test_an_older_copy_that_lacks_a_move_alone_is_a_loss(opened, clock, data, tmp_path):
    ledger = await opened()
    game = new_claim(clock, ledger)
    await ledger.close()
    shutil.copyfile(data / "ledger.sqlite3", tmp_path / "older")
    ledger = await opened()
    await ledger.take(move(game, "", "a"))
    await ledger.close()
    shutil.copyfile(tmp_path / "older", data / "ledger.sqlite3")
    assert await (await opened()).take(move(game, "", "b")) is None


async def test_tickets_are_forgotten_in_time_and_the_file_stops_growing(opened, clock, data):
    ledger, pages = await opened(keep_feed_s=60), []
    for _ in range(4):
        claims = [new_claim(clock, ledger, record_bytes=1500) for _ in range(300)]
        await asyncio.gather(*(retried(ledger.claim, claim) for claim in claims))
        await asyncio.gather(*(retried(ledger.take, move(new_claim(clock, ledger), "", "a")) for _ in claims))
        age_sqlite(data, HOUR_MS + 1000)
        await ledger.check()
        assert query(data, "SELECT 1 FROM tickets UNION SELECT 1 FROM logs UNION SELECT 1 FROM feed") == []
        pages += query(data, "PRAGMA page_count")[0]
    assert pages[-1] < pages[0] * 1.1


async def test_a_folder_that_cannot_be_written_is_refused(opened, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LedgerUnfit, match=r"cannot be written .* --data"):
        await opened(data_dir=tmp_path / "file" / "data")


async def test_a_file_that_is_not_ours_is_refused_and_left_alone(opened, data):
    data.mkdir()
    query(data, "CREATE TABLE recipes (name)")
    with pytest.raises(LedgerUnfit, match="another program's"):
        await opened()
    (data / "ledger.sqlite3").write_bytes(b"not a database" * 100)
    with pytest.raises(LedgerUnfit, match="is damaged"):
        await opened()
    assert (data / "ledger.sqlite3").read_bytes() == b"not a database" * 100


async def test_other_users_cannot_read_the_records_in_a_folder_that_was_there_already(opened, clock, data):
    data.mkdir(mode=0o755)
    await accept(await opened(), clock)
    modes = {file.name: file.stat().st_mode & 0o007 for file in data.iterdir()}
    assert "ledger.sqlite3-wal" in modes
    assert set(modes.values()) == {0}
