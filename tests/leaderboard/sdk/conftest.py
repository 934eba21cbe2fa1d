import pytest

from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.sdk.games import write_games


@pytest.fixture
async def site(tmp_path, clock, database_url):
    async with GameSite(
        tmp_path, clock, database=database_url, games=write_games(tmp_path / "games")
    ) as running:
        yield running
