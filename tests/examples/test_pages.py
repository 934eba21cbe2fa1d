"""Each example's page, and that of `verifier new`, played to a posted score and its replay."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from click.testing import CliRunner
from playwright.async_api import expect

from tests.examples.games import GAMES
from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.noku_page import press
from tests.leaderboard.process import served
from tests.leaderboard.sub_path import under_sub_path
from tests.support.browser import DESKTOP
from tests.support.screens import check_screen
from verifier.cli import main

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")


@pytest.fixture
def visit(tmp_path, clock, browser):
    """Opens a frozen page under a sub-path, outside which it may ask for nothing."""

    @asynccontextmanager
    async def opened(name, **how):
        async with GameSite(tmp_path, clock, games=GAMES / name) as site:
            with under_sub_path(site) as proxy_url:
                asked = []
                page = await browser.open("about:blank", frozen=True, **how)
                page.on("request", lambda request: asked.append(request.url))
                await page.goto(f"{proxy_url}/play/games/{name}/1/")
                await expect(page.get_by_text("No scores yet")).to_be_visible()
                yield page, site
                assert [url for url in asked if not url.startswith(f"{proxy_url}/play/")] == []

    return opened


@pytest.fixture
def wait(clock):
    async def wait(page, ms):
        clock.advance(ms)
        await page.clock.fast_forward(ms)

    return wait


async def play_ranked(page):
    await press(page, "Play ranked")
    await page.get_by_role("button", name="Play as a guest").click()
    await expect(page.get_by_role("button", name="End this round")).to_be_visible()


async def post(page):
    """Gives the verified score, as it is written."""
    await press(page, "Sign and post")
    verdict = page.get_by_text(re.compile(r"Verified: .* You are #1 of 1"))
    return re.search(r"Verified: (.*)\. You", await verdict.text_content())[1]


async def watch_to_the_end(page, score):
    """By the row on today's board."""
    await expect(page.get_by_role("radio", name="Today")).to_be_checked()
    await page.get_by_role("link", name=re.compile(f"{score}.*Watch the replay")).click()
    await page.get_by_role("slider").press("End")


async def test_a_new_game_is_played_on_its_page_and_found_on_the_days_board(tmp_path, browser):
    made = CliRunner().invoke(main, ["new", str(tmp_path / "flood")])
    flags = re.search(r"leaderboard serve (.*)", made.output)[1].split()
    with served(tmp_path, *flags) as site:
        page = await browser.open(site.url)
        await page.get_by_role("link", name="Play Flood").click()
        await expect(page.locator("#news")).to_contain_text("practice")
        await page.get_by_role("radio", name="Large").check()
        await expect(page.locator("#cells > *")).to_have_count(144)
        await play_ranked(page)
        for _ in range(10):
            row = await page.locator("#cells > *").all_text_contents()
            await press(page, next(colour for colour in row if colour != row[0]))
        cells = await page.locator("#cells").text_content()
        score = await post(page)
        await expect(page.locator("#news")).to_contain_text(f"Score: {score.split()[0]}.")
        await check_screen(page)

        await watch_to_the_end(page, score)
        await expect(page.locator("#news")).to_contain_text("replay")
        await expect(page.locator("#cells")).to_have_text(cells)

        # A round that is started from a replay is what a reload brings back.
        await press(page, "Play ranked")
        await expect(page.locator("#news")).to_contain_text("ranked")
        await page.reload()
        await press(page, "End this round")
        await press(page, "End it")
        await press(page, "Practice")
        await page.get_by_role("button", name="Not posted yet").click()
        await expect(page.get_by_role("button", name="Sign and post")).to_be_visible()


async def test_orbit_is_flown_by_key_and_finger(visit, wait):
    async with visit("orbit", reduced_motion="reduce") as (page, site):
        await check_screen(page)
        await play_ranked(page)
        await expect(page.locator("#banner")).to_have_text("3")
        await page.keyboard.down("Space")
        await wait(page, 3000)
        await wait(page, 1000)
        await page.keyboard.up("Space")
        await wait(page, 500)
        await page.locator("#pad").dispatch_event("pointerdown", {"button": 0, "pointerId": 5})
        await wait(page, 500)
        await page.locator("#pad").dispatch_event("pointerup", {"pointerId": 5})
        await check_screen(page)
        await wait(page, 10_000)
        await expect(page.locator("#shields")).to_have_text("0")
        score = await post(page)
        await expect(page.locator("#banner")).to_have_text(score)

        await watch_to_the_end(page, score)
        await expect(page.locator("#banner")).to_have_text(score)
        await check_screen(page)
        entry = await site.get(f"/api/games/orbit/1/entries/{page.url.partition('replay=')[2]}")
        assert entry["moves"] == [[0, 1], [60, 0], [90, 1], [120, 0]]

        await page.evaluate(
            "() => { CanvasRenderingContext2D.prototype.fillText = (text) => (window.said = text); }"
        )
        await press(page, "Practice")
        await page.wait_for_function("window.said === 'Ghost 0'")


async def test_orchard_is_played_by_finger_and_key_to_the_end_of_its_four_minutes(visit, wait):
    async with visit("orchard") as (page, site):
        await check_screen(page)
        await play_ranked(page)
        await wait(page, 3000)
        await expect(page.locator("#banner")).to_contain_text("Slide to aim")
        await page.locator("#crate").tap()
        await page.locator("#crate").tap()  # too soon, so it waits for its fruit
        await wait(page, 500)
        await page.keyboard.down("ArrowRight")
        await wait(page, 500)
        await page.keyboard.up("ArrowRight")
        for _ in range(24):
            await page.keyboard.press("Space")
            await wait(page, 500)
        await check_screen(page)
        await wait(page, 227_000)
        await expect(page.locator("#time")).to_have_text("0:00")
        await wait(page, 1000)
        score = await post(page)
        assert score != "0 points"
        await expect(page.locator("#banner")).to_have_text(f"Time! {score}")

        await watch_to_the_end(page, score)
        await expect(page.locator("#banner")).to_have_text(f"Time! {score}")
        await check_screen(page)
        entry = await site.get(f"/api/games/orchard/1/entries/{page.url.partition('replay=')[2]}")
        assert entry["moves"] == [[0, 200], [30, 200], *([tick, 350] for tick in range(60, 780, 30))]


def next_in_mines(looks):
    """A careful player's next cell on a small field, whether to flag it, and the cells that change."""
    closed = [cell for cell, look in enumerate(looks) if look == "closed"]
    for cell, look in enumerate(looks):
        near = [each for each in range(81) if abs(each % 9 - cell % 9) < 2 and abs(each // 9 - cell // 9) < 2]
        unknown = [each for each in near if each in closed]
        if look.isdigit() and unknown:
            missing = int(look) - sum(looks[each] in ("flag", "mine") for each in near)
            if missing == 0:
                return cell, False, unknown
            if missing == len(unknown):
                return unknown[0], True, unknown[:1]
    return closed[0], False, closed[:1]


async def test_mines_is_cleared_with_flags_and_chords_through_a_reload(visit, wait):
    async with visit("mines") as (page, _):
        cells = page.locator("#field button")

        async def looks():
            await expect(page.locator("[data-shows=opening]")).to_have_count(0)
            return await cells.evaluate_all("(cells) => cells.map((cell) => cell.dataset.shows)")

        await page.get_by_role("radio", name="Large").check()
        await expect(cells).to_have_count(480)
        await cells.nth(0).press("ArrowRight")
        await expect(cells.nth(30)).to_be_focused()  # on its side
        await check_screen(page)
        await page.get_by_role("radio", name="Small").check()
        await play_ranked(page)
        await wait(page, 5000)
        await page.keyboard.press("Space")
        await expect(cells.nth(40)).to_have_attribute("data-shows", "0")

        held = cells.nth((await looks()).index("closed"))
        await held.dispatch_event("pointerdown", {"pointerType": "touch"})
        await wait(page, 1000)
        await held.dispatch_event("click", {"detail": 1})
        await page.reload()
        await expect(held).to_have_attribute("data-shows", "flag")
        await held.press("f")
        await expect(held).to_have_attribute("data-shows", "closed")

        while "closed" in (before := await looks()):
            cell, flags, changed = next_in_mines(before)
            await cells.nth(cell).dispatch_event("contextmenu" if flags else "click")
            after = await looks()
            assert "closed" not in [after[each] for each in changed]
        score = await post(page)
        seconds = 1 + 20 * before.count("mine")
        assert score.startswith(f"{seconds // 60}:{seconds % 60:02}.")

        await watch_to_the_end(page, score)
        await expect(page.locator("#news")).to_have_text(f"Cleared in {score}")
        assert await looks() == before
        await check_screen(page)


async def test_reversi_is_played_out_with_a_keyboard_and_leads_to_its_daily_challenge(visit, wait):
    async with visit("reversi", device=DESKTOP) as (page, _):
        news, discs = page.locator("#news"), page.locator("[data-disc=x], [data-disc=o]")
        await page.get_by_role("radio", name="Hard").check()
        await play_ranked(page)
        await check_screen(page)
        await page.keyboard.press("Space")
        await expect(discs).to_have_count(9)
        await wait(page, 1000)
        await expect(discs).to_have_count(10)
        await expect(news).to_have_text(re.compile(r"White played [a-h][1-8]\. Your move"))

        async with asyncio.timeout(120):
            while "Your move" in await news.text_content():
                await page.locator(".legal").first.press("Enter")
                await wait(page, 1000)
        ending = await news.text_content()
        score = await post(page)
        assert ending.endswith(f"The score is {score.split()[0]}.")

        await watch_to_the_end(page, score)
        await expect(news).to_have_text(ending)
        await expect(page.locator("#level")).to_have_text("hard")
        await check_screen(page)

        await page.get_by_role("link", name="Daily challenge").click()
        await page.get_by_role("link", name="Play", exact=True).click()
        await expect(page.get_by_role("button", name="Play for the event")).to_be_visible()
        await expect(discs).to_have_count(0)
        await press(page, "Play for the event")
        await expect(discs).to_have_count(8)
        await page.get_by_role("link", name="The event and its table").click()
        await expect(page.get_by_role("list", name="Your tries").get_by_role("listitem")).to_have_count(1)
