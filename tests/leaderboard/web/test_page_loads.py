"""What a page asks the site for, and what it shows while its files do not come."""

import asyncio
import logging
import re
from collections import Counter

import pytest
from playwright.async_api import expect

from tests.examples.games import GAMES
from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.shell.steps import play_as_guest

pytestmark = pytest.mark.slow

FIRST_VISIT, RELOAD, COUNTED_PICTURES = 15, 6, 8
SDK_GAME = "/games/mines/1/"
SHOWN_AT = {
    "/noku": "Practice",
    "/beads": "Find an opponent",
    "/duels": "Find an opponent",
    "/": "No scores",
    SDK_GAME: "Practice",
    "/games/four/1/": "Find an opponent",
}


@pytest.fixture
async def site(tmp_path, clock):
    async with GameSite(tmp_path, clock, games=GAMES) as running:
        yield running


async def shows(page, text):
    await expect(page.locator("main").get_by_text(text).first).to_be_visible()


async def test_a_first_visit_and_a_players_reload_make_few_requests(site, browser, caplog):
    caplog.set_level(logging.INFO, "aiohttp.access")

    async def requests_until(page, text):
        await shows(page, text)
        await page.wait_for_load_state("networkidle")
        asked = re.findall(r'"[A-Z]+ (\S+) HTTP.*Mozilla', caplog.text)
        caplog.clear()
        return asked

    for path, text in SHOWN_AT.items():
        page = await browser.open(site.url + path)
        first = await requests_until(page, text)
        async with page.expect_response("**/calls"), page.expect_response("**/api/players/*"):
            await play_as_guest(page)
        await page.goto("about:blank")
        await page.go_back()
        await requests_until(page, text)
        await page.reload()
        again = await requests_until(page, text)
        await page.close()
        caplog.clear()
        # A game folder's own files are its author's, and keep their names.
        of_the_site = [each for each in again if not (path.startswith("/games/") and each.startswith(path))]
        assert path in first and path in again
        on_top = len([each for each in first if "?v=" in each][COUNTED_PICTURES:])
        assert len(first) - on_top <= FIRST_VISIT and len(of_the_site) <= RELOAD, (first, again)


async def test_a_page_says_that_it_is_loading_and_outlasts_a_drop_at_each_step(site, browser):
    asked, let_through = Counter(), asyncio.Event()

    async def drop_once(route):
        await let_through.wait()
        asked[route.request.url] += 1
        await (route.abort() if asked[route.request.url] == 1 else route.fallback())

    page = await browser.open("about:blank")
    await page.route(re.compile(r"/bundled/(main|page|sdk)-|/api/games$|/game\.json$"), drop_once)
    await page.goto(site.url, wait_until="commit")
    await shows(page, "Loading…")
    await page.screenshot()  # It waits until the page is drawn.
    let_through.set()
    await shows(page, "No scores")
    await expect(page.locator(".game-list")).to_have_css("display", "grid")
    await page.goto(site.url + SDK_GAME)
    await shows(page, "Practice")
    assert len(asked) == 5


async def test_a_page_from_before_an_upgrade_finds_the_new_files(site, browser):
    async def as_before(route):
        answer = await route.fetch()
        await route.fulfill(
            response=answer, body=re.sub(r"main-\w+", "main-" + "0" * 16, await answer.text())
        )

    page = await browser.open("about:blank")
    await page.route(f"{site.url}/beads", as_before, times=1)
    async with page.expect_response(lambda answer: answer.status == 404):
        await page.goto(f"{site.url}/beads")
    await shows(page, "Find an opponent")


@pytest.mark.databases("sqlite")
async def test_only_an_address_that_changes_with_its_content_is_kept_for_good(site):
    async def caching(path):
        answer = await site.http.get(path)
        return answer.status, "immutable" in answer.headers["Cache-Control"]

    bundles = re.findall(r'"\.(/static/bundled/.+?)"', await (await site.http.get("/beads")).text())
    listed = await site.get("/api/games")
    pictures = [game["picture"] for game in listed["games"] + listed["matches"]]
    assert {await caching(path) for path in bundles + pictures} == {(200, True)}
    for path in ("/beads", "/sdk.js", "/rules/index.js", f"{SDK_GAME}icon.svg?v=1"):
        assert await caching(path) == (200, False)
    assert await caching(f"/static/bundled/main-{'0' * 16}.js") == (404, False)
