import pytest

from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.framed.coins import FlowingClock, write_coins


@pytest.fixture
def manifest():
    return {}


@pytest.fixture
async def site(tmp_path, database_url, manifest, stalls_are_no_outage):
    games = write_coins(tmp_path / "games", **manifest)
    async with GameSite(tmp_path, FlowingClock(), database=database_url, games=games) as running:
        yield running
