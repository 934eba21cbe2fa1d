import pytest

from tests.leaderboard.portals.stand_in import portal_at
from tests.support.browser import chromium


@pytest.fixture
async def portal(tmp_path):
    async with portal_at(tmp_path / "uploads") as running:
        yield running


@pytest.fixture
async def browser():
    # This takes the place of Playwright's list, which turns off the storage that Chrome gives to frames.
    async with chromium("--disable-features=HttpsUpgrades,PaintHolding,Translate,MediaRouter") as launched:
        yield launched
