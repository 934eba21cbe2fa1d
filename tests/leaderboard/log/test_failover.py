"""A database that goes back in time under a running site never makes it sign two histories."""

import shutil
import subprocess

import pytest

from leaderboard.app import open_database
from leaderboard.log import leaves
from leaderboard.log.sequencer import Sequencer
from tests.leaderboard.audit.steps import audit
from tests.leaderboard.log.reading import checkpoint_of, fetch, logged, queue
from tests.leaderboard.rounds import addresses, posted, standings
from tests.leaderboard.site import Site
from tests.leaderboard.storage.test_database import until
from tests.support.postgres import Postgres

pytestmark = pytest.mark.slow


class Failing(Postgres):
    """With a standby that has every commit up to the last `replicate`, and takes over at the same address."""

    def replicate(self):
        self.stop()
        shutil.rmtree(self.folder / "standby", ignore_errors=True)
        subprocess.run(["cp", "-a", "data", "standby"], cwd=self.folder, check=True)
        self.start()

    def fail_over(self):
        self.kill()
        shutil.rmtree(self.folder / "data")
        (self.folder / "standby").rename(self.folder / "data")
        self.start()


@pytest.fixture(scope="module")
def server():
    with Failing() as started:
        yield started


@pytest.fixture
async def site(tmp_path, clock, server):
    with server.temporary_database() as url:
        async with Site(tmp_path, clock, database=url) as running:
            await posted(running, "amber", moves=[])
            await checkpoint_of(running)
            server.replicate()
            yield running


async def test_a_failover_that_lost_nothing_leaves_the_log_as_it_is(site, server):
    before = await checkpoint_of(site)
    server.fail_over()
    await site.database.write(queue, 1)
    after = await checkpoint_of(site)
    assert (after.origin, after.size) == (before.origin, before.size + 1)


async def test_after_lost_commits_one_new_log_begins_and_the_accepts_come_back(site, server, caplog):
    other = await site.twin()
    await posted(site, "slate", moves=[])
    lost = await checkpoint_of(site)
    assert await checkpoint_of(other) == lost
    server.fail_over()
    await posted(other, "teal", moves=[])

    after = await checkpoint_of(other)
    assert after.origin != lost.origin
    assert await checkpoint_of(site) == after
    assert [leaf.earlier_origin for leaf in (await logged(site, leaves.NewLog)).values()] == [lost.origin]
    assert "had leaves that are now lost" in caplog.text
    assert await standings(site) == addresses("amber", "slate", "teal")
    assert "Accepts: 3." in await audit(site.url)


@pytest.mark.parametrize("leaves_since", [0, 2, 3])
async def test_a_process_that_only_heard_of_the_lost_checkpoint_does_not_go_on(site, server, leaves_since):
    """Not even once a process that knew nothing has grown the tree to that size, or past it."""
    with open_database(site.settings) as database:
        async with database.connected():
            listener = Sequencer(database, site.clock)
            await site.database.write(queue, 2)
            lost = await checkpoint_of(site)
            await until(lambda: lost in listener._known)
        await site.stop()
        server.fail_over()
        await site.start()
        await site.database.write(queue, leaves_since, "another history")
        assert (await checkpoint_of(site)).origin == lost.origin
        listener.remember((await fetch(site, "checkpoint")).decode())
        await listener.catch_up()
    assert (await checkpoint_of(site)).origin != lost.origin
