"""The newest version of a game stands for it."""

from collections.abc import Iterable

from leaderboard.catalog.game import Game


def by_game(games: Iterable[Game]) -> list[list[Game]]:
    """The versions of each game, the newest first."""
    found: dict[str, list[Game]] = {}
    for game in games:
        found.setdefault(game.slug, []).append(game)
    return [sorted(versions, key=_version, reverse=True) for versions in found.values()]


def newest(games: Iterable[Game]) -> list[Game]:
    return [versions[0] for versions in by_game(games)]


def _version(game: Game) -> int:
    return int(game.name.partition("/")[2])
