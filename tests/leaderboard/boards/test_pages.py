"""Stats, overall tables, friends and archived games, as a player sees them."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.leaderboard.boards.jump import ROWS, jump_site, ranks
from tests.leaderboard.noku_page import press
from tests.leaderboard.shell.steps import sheet
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")


@pytest.fixture
async def site(tmp_path, clock):
    async with jump_site(tmp_path, clock) as running:
        yield running


async def test_a_board_shows_stats_its_overall_table_and_friends_alone(site, browser):
    page = await browser.open(f"{site.url}/games")
    cards = page.locator(".game-card")
    await expect(cards.first).to_contain_text(re.compile("Sixty <b>levels</b> of it.*12.34 m"))
    await expect(cards.last).to_contain_text("Atticarchived")
    await expect(page.get_by_role("link", name="Play Attic")).to_have_count(0)
    await check_screen(page)
    await page.get_by_role("link", name="Boards of Jump").click()
    preview = page.locator("meta[property='og:description']")
    await expect(preview).to_have_attribute("content", "Sixty <b>levels</b> of it.")
    rows = page.locator(ROWS)
    await expect(rows.first).to_contain_text(re.compile("12.34 m.*Time 5.851 s · coins 7"))
    await rows.nth(2).get_by_role("button", name="Follow").click()
    await check_screen(page)
    await press(page, "Friends only")
    await expect(ranks(page)).to_have_text(["3"])

    await page.goto(f"{site.url}/games#/follow/{Wallet('p11').address}).")
    await press(page, "Follow")
    await expect(page.get_by_text("You follow this player")).to_be_visible()
    await check_screen(page)
    await page.go_back()
    await expect(ranks(page)).to_have_text(["3", "12"])
    await page.get_by_role("link", name="Overall").click()
    await expect(ranks(page)).to_have_text(["1", "4"])
    await expect(rows.first).to_contain_text(re.compile("13.23 m.*2 of 60 played · Time 6.851 s"))
    await check_screen(page)

    await press(page, "Your friends")
    await page.get_by_label("Paste a friend's link").fill(f"{site.url}/games#/follow/cut")
    await press(page, "Follow")
    await expect(page.get_by_role("alert").filter(has_text="no friend's link")).to_be_visible()
    await check_screen(page)
    for _ in range(2):
        await sheet(page, "Your friends").get_by_role("button", name="Unfollow").first.click()
    await press(page, "Close")
    await expect(rows).to_have_count(10)

    # A full list pages by its own count, and takes no more.
    full = [{"wallet": Wallet(f"p{place}").address, "name": "A"} for place in range(1, 101)]
    kept = {"version": 1, "value": {"players": [None, {"wallet": "a,b"}, *full], "only": True}}
    await page.evaluate("(text) => (localStorage.friends = text)", json.dumps(kept))
    await page.reload()
    await page.get_by_role("link", name="All time").click()
    await press(page, "Next page")
    await expect(ranks(page)).to_have_text(["12"])
    await expect(page.get_by_text("11 to 11")).to_be_visible()
    await press(page, "Friends only")
    await page.locator("[data-rank='1']").get_by_role("button", name="Follow").click()
    await expect(page.get_by_text("You follow 100 players")).to_be_visible()


async def test_a_players_own_replay_leads_to_its_board_and_to_a_challenge(site, browser):
    page = await browser.open(f"{site.url}/games/jump/1/")
    await page.get_by_label("Level").select_option("2")
    await press(page, "Play ranked")
    await page.get_by_role("button", name="Play as a guest").click()
    await expect(page.get_by_role("button", name="End this round")).to_be_visible()
    await press(page, "Leap")
    site.clock.advance(60_000)
    await press(page, "Sign and post")
    own = page.get_by_role("link", name=re.compile("15.00 m.*Watch the replay"))
    await expect(own).to_be_visible()
    await page.get_by_role("link", name="All boards").click()
    await expect(page.locator("summary")).to_have_text("level 2")
    await page.go_back()
    await own.click()
    await expect(page.get_by_role("button", name="Share link")).to_be_visible()
    await expect(page.get_by_role("link", name="See the board")).to_have_attribute(
        "href", re.compile("level=2$")
    )
    await check_screen(page)
    await press(page, "Challenge a friend")
    await expect(page.get_by_role("region", name="Side by side")).to_contain_text("Time 0.900 s")
