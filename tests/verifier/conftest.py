import pytest

from tests.support.redis_servers import DURABLE, RedisServer
from tests.support.service import verifier_in_loop


@pytest.fixture
async def api(tmp_path, clock):
    """A verifier on SQLite, for what no ledger changes."""
    async with verifier_in_loop(tmp_path, clock) as api:
        yield api


@pytest.fixture(params=["sqlite", "redis"])
def redis_url(request):
    """None for SQLite."""
    if request.param == "sqlite":
        yield None
    else:
        with RedisServer(**DURABLE) as server:
            yield server.url


@pytest.fixture
async def either(tmp_path, clock, redis_url):
    """A verifier on each ledger in turn."""
    async with verifier_in_loop(tmp_path, clock, redis_url=redis_url) as api:
        yield api
