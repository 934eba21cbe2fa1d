"""A game on each engine, from its build to a place on the board."""

import asyncio
import re
import subprocess
from functools import cache

import pytest
from playwright.async_api import expect

from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.framed.coins import FlowingClock
from tests.leaderboard.noku_page import press
from tests.support.browser import DESKTOP, PHONE
from tests.support.engines import EXAMPLE, adopted
from tests.support.js_tools import js_tool
from tests.support.webdriver import firefox, webkit

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stalls_are_no_outage")]

PATIENCE_S = 90
FRAME = "iframe:not(.unseen)"
STATE = """() => {
  const text = (selector) => document.querySelector(selector).textContent;
  if (text(".mode").startsWith("Ended")) return "over";
  if (text(".cover") || !text(".mode").startsWith("Ranked")) return null;
  return /^[1-9]/.test(text(".figures")) ? "scoring" : "playing";
}"""
ENOUGH = {"phaser": "scoring"}
"""The example lasts a minute, so its round is ended by hand. The others end themselves."""


@pytest.fixture(scope="module")
def folder_of(tmp_path_factory):
    games = tmp_path_factory.mktemp("games")
    return cache(lambda engine: adopted(engine, games))


async def play(engine, state, press_the_game):
    """Gives whether the round is still to be ended."""
    async with asyncio.timeout(PATIENCE_S):
        while (now := await state()) not in ("over", ENOUGH.get(engine)) or now is None:
            if now:
                await press_the_game()
            await asyncio.sleep(0.2)
    return now != "over"


async def check_the_board(site, verdict):
    score = int(re.search(r"Verified: ([\d,]+)", verdict)[1].replace(",", ""))
    (record,) = (await site.verifier.get("/v1/accepted"))["records"]
    assert record["verdict"]["score"] == score > 0
    assert "diverged_at_tick" not in record["verdict"]["signals"]
    assert "#1 of 1" in verdict


@pytest.mark.parametrize(
    ("engine", "by"),
    [
        ("phaser", "touch"),
        ("kaplay", "mouse"),
        ("pixi", "touch"),
        ("three", "mouse"),
        ("canvas", "touch"),
        ("dom", "mouse"),
    ],
)
async def test_it_reaches_a_board_from_chromium(engine, by, folder_of, tmp_path, browser):
    async with GameSite(tmp_path, FlowingClock(), games=folder_of(engine)) as site:
        page = await browser.open(f"{site.url}/games/{engine}/1/", device=PHONE if by == "touch" else DESKTOP)
        await press(page, "Play ranked")
        await page.get_by_role("button", name="Play as a guest").click()

        async def press_the_game():
            box = await page.locator(FRAME).bounding_box()
            middle = box["x"] + box["width"] * 0.55, box["y"] + box["height"] * 0.6
            await (page.touchscreen.tap if by == "touch" else page.mouse.click)(*middle)

        if await play(engine, lambda: page.evaluate(STATE), press_the_game):
            await press(page, "End this round")
            await press(page, "End it")
        await press(page, "Sign and post")
        verdict = page.get_by_text(re.compile("Verified: .*#"))
        await expect(verdict).to_be_visible(timeout=PATIENCE_S * 1000)
        await check_the_board(site, await verdict.text_content())


@pytest.mark.parametrize(("engine", "other"), [("canvas", firefox), ("dom", webkit)])
async def test_it_reaches_a_board_from_another_browser(engine, other, folder_of, tmp_path):
    async with GameSite(tmp_path, FlowingClock(), games=folder_of(engine)) as site, other(tmp_path) as driver:
        page = await driver.open(f"{site.url}/games/{engine}/1/")
        await page.press("Play ranked")
        await page.press("Play as a guest")
        if await play(engine, lambda: page.run(STATE), lambda: page.press(selector=FRAME)):
            await page.press("End this round")
            await page.press("End it")
        await page.press("Sign and post")
        verdict = await page.wait_for("() => document.body.innerText.match(/Verified: .*#.*/)?.[0]")
        await check_the_board(site, verdict)


def test_the_example_has_no_type_error(folder_of):
    folder_of("phaser")
    subprocess.run([js_tool("tsc"), "--project", EXAMPLE / "jsconfig.json"], check=True)
