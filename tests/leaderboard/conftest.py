import pytest

from tests.leaderboard.site import Site
from tests.support.browser import chromium


@pytest.fixture
async def site(tmp_path, clock):
    async with Site(tmp_path, clock) as running:
        yield running


@pytest.fixture
async def browser():
    async with chromium() as launched:
        yield launched
