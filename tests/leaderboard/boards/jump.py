"""A game with decimals, stats and sixty levels, on a site with some scores."""

from contextlib import asynccontextmanager

from tests.leaderboard.boards.test_stats import SAYING, play
from tests.leaderboard.catalog.games import GameSite, write
from tests.support.folders import add_game

JUMP = {
    "title": "Jump",
    "description": "Sixty <b>levels</b> of it.",
    "unit": "m",
    "decimals": 2,
    "stats": {"time_ms": {"title": "Time", "unit": "s", "decimals": 3, "best": "low"}, "coins": {}},
    "options": {"level": [str(level) for level in range(1, 61)]},
    "overall": "level",
}
RULES = SAYING.replace(", stars: said[2]", "") + "export const over = ({ said }) => said[0] > 0;"
PAGE = """<!doctype html><html lang="en"><title>Jump</title>
    <meta name="viewport" content="width=device-width">
    <main><h1>Jump</h1><button onclick="round.play([1500, 900, 0, 1])">Leap</button></main>
    <script type="module">
      const game = await (await import("%s/sdk.js")).connect("jump");
      document.querySelector("main").append(game.menu((next) => (window.round = next)));
    </script>"""
ROWS = ".ranking li"


@asynccontextmanager
async def jump_site(tmp_path, clock, **settings):
    """Twelve players on level 1, from `p0` with 12.34 m downwards. `p11` has played level 2 too."""
    games = tmp_path / "games"
    write(add_game(games, "jump/1", RULES, **JUMP) / "page/index.html", PAGE % "../../..")
    write(add_game(games, "attic/1", title="Attic", archived=True) / "page/index.html", "")
    async with GameSite(tmp_path, clock, games=games, **settings) as running:
        for place in range(12):
            await play(running, f"p{place}", 1234 - place, 5851, 0, 7, game="jump/1")
        await play(running, "p11", 100, 1000, game="jump/1", level="2")
        yield running


def ranks(page):
    return page.locator(".ranking .rank")
