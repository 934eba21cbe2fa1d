"""Noku on the leaderboard: its page, its rounds and its boards."""

from aiohttp import web

from leaderboard.built_in.noku import board_routes
from leaderboard.catalog.game import Game
from leaderboard.solo import routes as solo_routes
from leaderboard.solo.game import SoloGame, Start
from leaderboard.web.pages import add_page, add_spelling
from rules.noku import NOKU


class NokuStart(Start):
    """Its options may also stand beside the wallet."""

    level: str | None = None
    room: str | None = None

    def choices(self) -> dict[str, str | None]:
        return {"level": self.level, "room": self.room} | self.options


ROUNDS = SoloGame(
    name=NOKU.name,
    ticks_per_s=10,
    clock_ms=NOKU.clock_ms,
    max_moves=90,  # One flip in every cooldown, for the whole clock.
    move_numbers=2,
    options=("level", "room"),
    sealed=True,
    start=NokuStart,
    find_entry=board_routes.find_entry,
)


def setup(app: web.Application) -> None:
    for prefix in ("/api/noku", f"/api/games/{NOKU.name}"):
        solo_routes.add_game(app, prefix, ROUNDS)
    app.add_routes(board_routes.routes)
    add_page(app, "/noku", "built_in/noku/page/index.html")
    for spelling in ("/games/noku", f"/games/{NOKU.name}"):
        add_spelling(app, spelling, "/noku")


GAME = Game(name=NOKU.name, setup=setup, tallies=tuple(board_routes.RANKED.boards.values()))
