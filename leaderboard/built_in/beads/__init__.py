"""Beads on the leaderboard: its page, its live matches and its ladder."""

from aiohttp import web

from leaderboard.catalog.game import Game
from leaderboard.live import engine
from leaderboard.live.game import LiveGame
from leaderboard.ratings.ladder import Ladder
from leaderboard.ratings.routes import add_ladder
from leaderboard.web.pages import add_page
from rules.beads import BEADS
from rules.beads.position import Position

LIVE_BEADS = LiveGame(name=BEADS.name, slug="beads", start=lambda _setup: Position())
LADDER = Ladder(BEADS.name)


def setup(app: web.Application) -> None:
    engine.add_game(app, LIVE_BEADS)
    add_ladder(app, LIVE_BEADS.slug, LADDER)
    add_page(app, "/beads", "built_in/beads/page/index.html")


GAME = Game(name=BEADS.name, setup=setup, tallies=(LADDER,))
