"""The games that a site offers. No layer between this one and `built_in/` knows a game by name."""

from collections.abc import Iterable
from pathlib import Path

from aiohttp import web

from leaderboard.catalog.folder import Folder, read_folders
from leaderboard.catalog.game import Game
from leaderboard.web.problems import Problem

__all__ = ["CATALOG", "Catalog", "Game", "find_game"]


class Catalog:
    def __init__(self, built_in: Iterable[Game], folder_of_games: Path | None = None) -> None:
        """Raises `CannotStart` for a folder that cannot be served."""
        self.games = {game.name: game for game in built_in}
        self.folders: dict[str, Folder] = {}
        self.built_in = {name: game for name, game in self.games.items() if game.built_in}
        self.solo = {name: game for name, game in self.games.items() if game.players == 1}
        """Those whose rounds stand on boards."""
        self.matches = {name: game for name, game in self.games.items() if game.players == 2}
        """Those whose matches are rated on a ladder."""
        for folder in read_folders(folder_of_games, taken=self.games).values():
            self.add(folder)

    def add(self, folder: Folder) -> None:
        game = self.games[folder.name] = Game.from_folder(folder)
        self.folders[game.name] = folder
        (self.solo if game.players == 1 else self.matches)[game.name] = game


CATALOG = web.AppKey("catalog", Catalog)


def find_game(app: web.Application, name: str) -> Game:
    """A game with boards."""
    if game := app[CATALOG].solo.get(name.strip().lower()):
        return game
    raise Problem(404, f"There is no such game here. Choose from {', '.join(app[CATALOG].solo)}.")
