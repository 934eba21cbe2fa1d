import pytest

from tests.leaderboard.beads.players import Game


@pytest.fixture
async def game(site):
    return await Game.start(site)
