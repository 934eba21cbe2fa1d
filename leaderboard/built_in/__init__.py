"""Our own games. Each folder has a `game.json`, a `page/`, and Python for what is that game's own."""

from aiohttp import web

from leaderboard.built_in import beads, duel, noku

GAMES = [noku.GAME, beads.GAME, duel.GAME]
"""A site with no game folders has the first as its front page."""


def setup(app: web.Application) -> None:
    app.add_routes(noku.routes)
