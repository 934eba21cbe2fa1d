import shutil
from contextlib import ExitStack
from functools import partial

import pytest

from tests.ledger.claims import KEEP_FEED_S, retried
from tests.support.ledger_time import age_redis, age_sqlite
from tests.support.redis_servers import RedisCluster, RedisServer, SentinelSet
from verifier.ledger import LedgerSettings, open_ledger


@pytest.fixture
async def opened(clock, tmp_path):
    """Gives `await opened(url, **settings)`: a ledger as one more worker would open it."""
    ledgers = []

    async def open_one(url=None, **settings):
        settings = LedgerSettings(**{"data_dir": tmp_path / "data", "redis_url": url, **settings})
        ledgers.append(await open_ledger(settings, clock))
        return ledgers[-1]

    yield open_one
    for ledger in ledgers:
        await ledger.close()


@pytest.fixture
def no_heartbeat(monkeypatch):
    """For showing that a claim protects itself, with no beat to get there first."""
    monkeypatch.setattr("verifier.ledger.heartbeat.BEAT_S", 3600)


@pytest.fixture
def started():
    """Gives `started(server)`, which runs the server until the test ends."""
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def redis(started):
    return started(RedisServer())


@pytest.fixture
def worker(set_up, opened):
    """Gives `await worker()`: one more worker of an empty ledger, of each kind in turn."""
    settings, masters = set_up
    for master in masters:
        master.command("FLUSHALL")
    return partial(opened, keep_feed_s=KEEP_FEED_S, **settings)


@pytest.fixture
async def ledger(worker):
    return await worker()


@pytest.fixture
def age(set_up, tmp_path):
    """Gives `await age(ledger, ms)`: so much time passes for the ledger, and it trims itself."""

    async def let_pass(ledger, ms):
        for master in set_up[1]:
            age_redis(master, ms)
        if not set_up[1]:
            age_sqlite(tmp_path / "data", ms)
        for _ in range(2):  # the first may be what tells it how long to keep the feed
            await retried(ledger.check)

    return let_pass


@pytest.fixture
def lose_everything(set_up, tmp_path):
    def lose():
        for master in set_up[1]:
            master.command("FLUSHALL")
        if not set_up[1]:
            (tmp_path / "data").rename(tmp_path / "lost")
            shutil.rmtree(tmp_path / "lost")

    return lose


@pytest.fixture(scope="module", params=["sqlite", "redis", "sentinel", "cluster"])
def set_up(request):
    """Gives the settings of each kind of ledger in turn, and its masters."""
    match request.param:
        case "sqlite":
            yield {}, []
        case "redis":
            with RedisServer() as server:
                yield {"redis_url": server.url}, [server]
        case "sentinel":
            with SentinelSet(sentinels=1, down_after_ms=60_000) as group:
                yield {"redis_url": group.url, "redis_wait_replicas": 1}, [group.master]
        case "cluster":
            with RedisCluster() as cluster:
                yield {"redis_url": cluster.url}, cluster.servers
