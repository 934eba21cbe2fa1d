import itertools

import pytest
import pytest_asyncio

from tests.recorder.pages import load_page, playing


@pytest.fixture(scope="module")
def page_game(tmp_path_factory):
    """Makes a game from its HTML, other files and fields."""
    root, numbers, games = tmp_path_factory.mktemp("pages"), itertools.count(), []

    def make(html, files=None, **manifest):
        games.append(load_page(root / str(next(numbers)), html, files, **manifest))
        return games[-1]

    yield make
    for game in games:
        game.close()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def player():
    async with playing() as player:
        yield player
