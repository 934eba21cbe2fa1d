import pytest

from tests.leaderboard.catalog.games import GameSite
from tests.support.folders import DOORS, add_game


@pytest.fixture
async def folder_site(tmp_path, clock, database_url):
    """With `adding/1`, where the lowest score wins, and the hidden `doors/1`."""
    games = tmp_path / "games"
    add_game(games, "adding/1", best="low", clock_ms=60_000, options={"size": ["small", "large"]})
    add_game(games, "doors/1", DOORS, hidden=True, clock_ms=60_000, options={"room": ["hall", "attic"]})
    async with GameSite(tmp_path, clock, database=database_url, games=games) as running:
        yield running
