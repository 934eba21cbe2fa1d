import pytest

from tests.leaderboard.catalog.games import game_site


@pytest.fixture
async def site(tmp_path, clock, database_url):
    async with game_site(tmp_path, clock, database=database_url) as running:
        yield running
