"""A ledger that was put back while no verifier ran counts no ticket twice, and no reader skips a record."""

import shutil
import subprocess

import pytest

from tests.ledger.claims import accept, end_of_feed, entry_of, move, new_claim, rival_of, whole_feed
from tests.support.redis_servers import DURABLE, RedisServer
from verifier.ledger import CursorGone

pytestmark = pytest.mark.usefixtures("no_heartbeat")


@pytest.fixture
def shell(tmp_path):
    return lambda line: subprocess.run(["/bin/sh", "-ec", line], cwd=tmp_path, check=True)


@pytest.mark.parametrize("copied_while", ["stopped", "running"])
@pytest.mark.parametrize(
    "put_back",
    [
        "rm -r data; cp -r copy data",
        "rm -r data; cp -a copy data",
        "rm data/*; tar -cC copy . | tar -xC data",
        "rm -r data; mv copy data",
        "cp copy/* data",
        "cp -a copy/. data",
        "cp -a copy/ledger.sqlite3* copy/ledger.mark data",
    ],
)
async def test_a_folder_that_was_copied_back_is_a_loss(put_back, copied_while, opened, clock, shell, caplog):
    ledger = await opened()
    kept, waiting = await accept(ledger, clock), new_claim(clock, ledger)
    if copied_while == "stopped":
        await ledger.close()
    shell("cp -a data copy")
    ledger = await opened() if copied_while == "stopped" else ledger
    await ledger.claim(waiting)
    lost, cursor = await accept(ledger, clock), await end_of_feed(ledger)
    await ledger.close()
    shell(put_back)

    ledger = await opened()
    assert "a copy" in caplog.text
    assert [await ledger.claim(rival_of(each)) for each in (kept, waiting, lost)] == [
        entry_of(kept),
        None,
        None,
    ]
    fresh = [await accept(ledger, clock) for _ in range(3)]
    with pytest.raises(CursorGone):
        await ledger.feed(cursor, 10)
    assert await whole_feed(ledger) == [claim.record for claim in (kept, *fresh)]


async def test_a_copy_that_lacks_a_move_alone_is_a_loss(opened, clock, shell):
    ledger = await opened()
    game = new_claim(clock, ledger)
    shell("cp -a data copy")
    await ledger.take(move(game, "", "a"))
    await ledger.close()
    shell("cp -a copy/. data")
    assert await (await opened()).take(move(game, "", "b")) is None


@pytest.mark.parametrize(
    "change",
    [
        "true",
        "chmod -R g+rw 'new ?# home'; chown -R $(id -u) 'new ?# home'; touch 'new ?# home'/*",
        "cp -al 'new ?# home' linked",
        # As if a worker had been killed between its commit and the renaming.
        "cd 'new ?# home'; for name in ledger.at-*; do mv $name ${name%-1}-0; done",
    ],
)
async def test_a_folder_that_is_renamed_or_touched_loses_nothing(
    change, opened, clock, shell, tmp_path, caplog
):
    ledger = await opened()
    await accept(ledger, clock)
    waiting = [new_claim(clock, ledger) for _ in range(2)]
    await ledger.close()
    shell(f"mv data 'new ?# home'; {change}")
    for claim in waiting:
        moved = await opened(data_dir=tmp_path / "new ?# home")
        assert await moved.claim(claim) == entry_of(claim)
    assert caplog.messages == []


@pytest.mark.parametrize("accepted_since", [0, 1, 2])
async def test_a_snapshot_of_the_disk_is_a_loss_once_a_reader_shows_it(
    accepted_since, opened, clock, shell, tmp_path
):
    ledger = await opened()
    await accept(ledger, clock)
    await ledger.close()
    (witness,) = (tmp_path / "data").glob("ledger.at-*")
    shell("cp -a data copy")
    ledger = await opened()
    lost, cursor = await accept(ledger, clock), await end_of_feed(ledger)
    await ledger.close()
    shell(f"mv data/ledger.at-* {witness}; cp -a copy/. data")  # the same inodes, under their old names

    ledger = await opened()
    for _ in range(accepted_since):
        await accept(ledger, clock)
    with pytest.raises(CursorGone):
        await ledger.feed(cursor, 10)
    await assert_reader_causes_one_loss(ledger, clock, cursor, lost)


@pytest.mark.parametrize("restarts_since", [0, 1])
async def test_old_files_of_a_durable_redis_are_a_loss_once_a_reader_shows_it(
    restarts_since, started, opened, clock, tmp_path
):
    redis = started(RedisServer(**DURABLE))
    ledger = await opened(redis.url)
    await ledger.hold("site", await end_of_feed(ledger))
    shutil.copytree(redis.folder / "appendonlydir", tmp_path / "copy")
    for _ in range(restarts_since):
        redis.restart()
    lost, cursor = await accept(ledger, clock), await end_of_feed(ledger)
    await ledger.close()
    redis.kill()
    shutil.copytree(tmp_path / "copy", redis.folder / "appendonlydir", dirs_exist_ok=True)
    redis.start()

    ledger = await opened(redis.url)
    await accept(ledger, clock)
    await assert_reader_causes_one_loss(ledger, clock, cursor, lost)


async def assert_reader_causes_one_loss(ledger, clock, cursor, lost):
    await ledger.hold("site", cursor)
    assert await ledger.claim(rival_of(lost)) is None
    fresh = new_claim(clock, ledger)
    for after in (cursor, None, cursor):
        await ledger.hold("site", after)
    assert await ledger.claim(fresh) == entry_of(fresh)
