"""With `--dev`, each game folder for two has a page that shows both seats and a watcher side by side."""

from aiohttp import web

from leaderboard.catalog import CATALOG
from leaderboard.web import pages


def setup(app: web.Application) -> None:
    for game in app[CATALOG].matches.values():
        if game.folder:
            pages.add_page(app, f"{game.page_path}seats", "static/site/seats.html")
