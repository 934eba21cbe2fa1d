"""The newest version of a game stands for it, and a game may be played on another site."""

import pytest
from playwright.async_api import expect

from tests.leaderboard.catalog.games import GOLF, START, GameSite, golf_round, write, write_games
from tests.support.folders import add_game
from tests.support.screens import check_screen

pytestmark = pytest.mark.databases("sqlite")
ELSEWHERE = "https://games.example/golf?lang=en"


@pytest.fixture
async def site(tmp_path, clock, database_url):
    games = write_games(tmp_path / "games").parent
    for version in (10, 2):
        write(add_game(games, f"golf/{version}", GOLF, title="Golf", url=ELSEWHERE) / "parts/start.js", START)
    async with GameSite(tmp_path, clock, games=games, database=database_url) as running:
        yield running


async def test_the_lists_have_the_newest_version_and_its_page_may_be_elsewhere(site):
    (golf,) = [game for game in (await site.get("/api/games"))["games"] if game["title"] == "Golf"]
    assert [game["name"] for game in (golf, *golf["earlier"])] == ["golf/10", "golf/2", "golf/1"]
    assert [(game["page"], game["url"]) for game in golf["earlier"]] == [(True, ELSEWHERE), (False, None)]
    dailies = [daily["game"] for daily in (await site.get("/api/events/today"))["dailies"]]
    assert [name for name in dailies if name.startswith("golf")] == ["golf/10"]

    answer = await site.http.get("/games/golf/10/?replay=abc", allow_redirects=False)
    assert answer.headers["Location"] == f"{ELSEWHERE}&replay=abc"


async def test_a_name_finds_the_newest_version_and_earlier_boards_are_a_link_away(site, browser):
    await golf_round(site, "kim", [3, 4])
    page = await browser.open(f"{site.url}/games")
    await expect(page.get_by_role("link", name="Play Golf")).to_have_count(1)
    await page.get_by_role("link", name="Boards of Golf").click()
    await expect(page.get_by_role("link", name="Play", exact=True)).to_have_attribute("href", ELSEWHERE)
    await page.get_by_role("link", name="Version 1", exact=True).click()
    await expect(page.get_by_role("link", name="7 strokes")).to_be_visible()
    await expect(page.get_by_role("link", name="Version 10, the newest")).to_be_visible()
    await check_screen(page)

    connecting = """async (name) => (await import("/sdk.js")).connect(name)
      .then((game) => game.manifest.name, (error) => error.message)"""
    assert await page.evaluate(connecting, " Golf") == "golf/10"
    assert await page.evaluate(connecting, "golf/2") == "golf/2"
    assert await page.evaluate(connecting, "gol") == "The leaderboard has no game named gol."
