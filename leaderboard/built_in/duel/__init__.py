"""Noku duels on the leaderboard: their page, their live matches and their ladder."""

from aiohttp import web

from leaderboard.catalog.game import Game
from leaderboard.live import engine
from leaderboard.live.game import LiveGame, Pace
from leaderboard.ratings.ladder import Ladder
from leaderboard.ratings.routes import add_ladder
from leaderboard.solo.timing import COUNTDOWN_MS
from leaderboard.web.pages import add_page, add_spelling
from rules.duel import DUEL
from rules.duel.position import BACKDATING_STEPS, Position
from rules.noku.round import STEP_MS

LIVE_DUEL = LiveGame(
    name=DUEL.name,
    slug="noku-duel",
    start=Position.first,
    pace=Pace(countdown_ms=COUNTDOWN_MS, grace_ms=BACKDATING_STEPS * STEP_MS, can_pause=False),
)
LADDER = Ladder(DUEL.name)


def setup(app: web.Application) -> None:
    engine.add_game(app, LIVE_DUEL)
    add_ladder(app, LIVE_DUEL.slug, LADDER)
    add_page(app, "/duels", "built_in/duel/page/index.html")
    for spelling in ("/duel", "/noku-duel"):
        add_spelling(app, spelling, "/duels")


GAME = Game(name=DUEL.name, setup=setup, tallies=(LADDER,), optional=True)
