"""Beads: two players take turns."""

from leaderboard.catalog import Game
from rules import Setup
from rules.beads.position import Position


class Beads(Game, frozen=True):
    def start(self, setup: Setup) -> Position:
        return Position()


GAME = Beads.from_package(__file__, page_path="/beads")
