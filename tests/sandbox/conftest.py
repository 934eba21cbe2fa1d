import pytest

from tests.sandbox.games import load_game


@pytest.fixture
def load(tmp_path_factory):
    """Loads a game from a folder of its own."""
    games = []

    def load(*given, **manifest):
        games.append(load_game(tmp_path_factory.mktemp("game"), *given, **manifest))
        return games[-1]

    yield load
    for game in games:
        game.close()
