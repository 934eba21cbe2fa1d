"""Noku duels: two players move at once, on a clock that cannot pause."""

from leaderboard.catalog import Game
from leaderboard.catalog.position import Pace
from leaderboard.solo.timing import COUNTDOWN_MS
from rules import Setup
from rules.duel.position import BACKDATING_STEPS, Position
from rules.noku.round import STEP_MS


class Duel(Game, frozen=True):
    def start(self, setup: Setup) -> Position:
        return Position.first(setup)


GAME = Duel.from_package(
    __file__,
    page_path="/duels",
    pace=Pace(countdown_ms=COUNTDOWN_MS, grace_ms=BACKDATING_STEPS * STEP_MS, can_pause=False),
)
