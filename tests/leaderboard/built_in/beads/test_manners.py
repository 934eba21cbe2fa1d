"""What every match has: a wait across the site, the computer, a way out, and a truthful result."""

import re

import pytest
from playwright.async_api import expect

from tests.leaderboard.built_in.beads.steps import button, link, make_move, point, take_over, wake
from tests.leaderboard.live.players import pass_for, wait_in_lobby
from tests.support.browser import PHONE, BrowserWallet
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
UNDER_A_SECOND_TAP = """() => new Promise((resolve) => {
  const named = (name) => [...document.querySelectorAll("button")].find((each) => each.textContent === name);
  new MutationObserver(() => {
    if (!named("Cancel")) return;
    const { x, y } = named("Cancel").getBoundingClientRect();
    resolve(document.elementFromPoint(x + 20, y + 20).localName);
  }).observe(document.body, { childList: true, subtree: true });
  named("Find an opponent").click();
})"""


async def test_a_wait_goes_on_beside_the_computer_and_over_other_pages(site, game, browser):
    page = await browser.open(f"{site.url}/beads", reduced_motion="reduce")
    await button(page, "Find an opponent").tap()
    await button(page, "Play as a guest").tap()
    await expect(page.get_by_text("Online now: 2 playing.")).to_be_visible()
    await button(page, "Cancel").tap()
    await expect(button(page, "Find an opponent")).to_be_visible()
    assert await page.evaluate(UNDER_A_SECOND_TAP) != "button"
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"0:0[1-9]|0:[1-5]\d"))
    await check_screen(page)

    await link(page, "Play the computer meanwhile").tap()
    for choice in ("Easy", "Slate"):
        await page.get_by_role("radio", name=choice).check()
    await check_screen(page)
    await button(page, "Start").tap()
    await expect(page.locator(".prompt.yours")).to_be_visible()
    await page.locator(".movable").first.tap()
    await page.locator(".point.open").first.tap()
    await expect(page.locator(".move-list li")).to_have_count(3)
    await expect(page.get_by_role("timer")).not_to_have_text("10:00")
    await check_screen(page)
    board = await page.locator(".beads-board").get_attribute("data-board")

    await page.goto(f"{site.url}/games")
    await expect(page.locator(".call.waiting")).to_contain_text("Looking for an opponent")
    found = await (await wait_in_lobby(site, await pass_for(site, Wallet("stranger")))).next("found")
    await expect(page).to_have_title(re.compile("An opponent was found"))
    await page.locator(".call").get_by_role("link", name="Play").tap()
    await expect(button(page, "I'm ready")).to_be_visible()
    assert page.url.endswith(found["match_id"])

    await button(page, "Cancel").tap()
    await link(page, "Back to your game").tap()
    await expect(page.locator(".beads-board")).to_have_attribute("data-board", board)
    await expect(page.locator(".call:visible")).to_have_count(0)


async def test_the_computer_wins_a_forfeit_by_the_games_own_clock(site, browser):
    page = await browser.open(f"{site.url}/beads#/computer", frozen=True)
    await button(page, "Start").tap()
    await expect(page.locator(".prompt.yours")).to_be_visible()
    await page.clock.fast_forward(3_600_000)  # A phone asleep.
    await page.clock.run_for(59_000)
    await page.reload()
    await expect(page.get_by_role("timer")).to_have_text(re.compile("9:0[0-2]|8:59"))
    await page.clock.run_for(125_000)
    await expect(page.locator(".headline")).to_contain_text("Amber took three minutes over one move")
    await expect(page.locator(".total td")).to_have_text(["\N{MINUS SIGN}2", "24"])


async def test_resigning_takes_one_signature_and_the_rating_outlasts_a_failed_request(site, game, browser):
    await game.play([[1, 17, 12]])
    wallet = BrowserWallet()
    wallet.key = game.wallets[1].key
    page = await take_over(browser, game, 1, wallet, device=SMALL_PHONE, reduced_motion="reduce")
    await expect(button(page, "Abort")).to_be_in_viewport()
    await make_move(page, [7, 17])
    await expect(page.locator(".move-list li")).to_have_text(["Amber: c2\N{EN DASH}c3", re.compile("c4.c2")])

    await page.context.set_offline(True)
    notice, clock = page.get_by_text("Reconnecting…"), page.get_by_role("timer")
    await expect(notice).to_be_in_viewport()
    assert (await notice.bounding_box())["y"] > (await clock.bounding_box())["y"] + 300
    await page.context.set_offline(False)

    game.set_clock(5_000)
    await page.route("**/results/*", lambda route: route.abort(), times=1)
    await button(page, "Resign").tap()
    await button(page, "Yes, resign").tap()
    async with page.expect_event("requestfailed", lambda request: "/results/" in request.url):
        await button(page, "Test Wallet").tap()
        await game.sign(0)
    await wake(page)
    await expect(page.locator(".headline")).to_contain_text("Slate resigned.")
    await expect(page.locator(".rating td")).to_have_text([re.compile(r"1138\+138"), re.compile("927")])
    await expect(button(page, "Rematch")).to_be_in_viewport()
    await check_screen(page)
    assert len(wallet.signed) == 1

    await link(page, "Replay").tap()
    await expect(point(page, 0)).to_have_accessible_name(re.compile("Row 5, column 5, slate"))
    await expect(page.locator(".seat").last).to_contain_text("927")


async def test_a_forfeit_with_no_move_is_called_unrated(site, game, browser):
    page = await take_over(browser, game, 1)
    game.set_clock(180_000)
    await game.sign(0, 1)
    await expect(page.locator(".ending")).to_contain_text("It is unrated: a player never moved.")
    await expect(page.locator("main")).not_to_contain_text("ladder")
