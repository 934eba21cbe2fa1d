"""A match under way, on a second device, in a second tab, and under a hasty finger."""

import re

import pytest
from playwright.async_api import expect

from tests.leaderboard.built_in.beads.steps import button, make_move, point, take_over, tap, wake
from tests.leaderboard.live.players import Game
from tests.leaderboard.shell.steps import in_account, sheet
from tests.support.browser import BrowserWallet
from tests.support.games import WIPE_OUT
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")

DOUBLE_TAP = "(button) => { button.click(); button.click(); }"
UNDER_A_BEAD_IN_FLIGHT = """(landing) => {
  const from = document.querySelector('[data-point="23"]').getBoundingClientRect();
  const to = landing.getBoundingClientRect();
  const start = { translate: `0 ${from.y - to.y}px`, zIndex: 2 };
  const flight = landing.firstChild.animate([start, start], 60000);
  const hit = document.elementFromPoint(from.x + from.width / 2, from.y + from.height / 2);
  flight.cancel();
  return hit.closest(".point").dataset.point;
}"""


async def test_the_first_screen_learns_of_a_match_and_a_disconnect_elsewhere_gives_up_the_seat(site, browser):
    wallet = BrowserWallet()
    wallet.key = Wallet("amber").key
    home = await browser.open(f"{site.url}/beads", wallet=wallet)
    async with home.expect_response("**/matches?wallet=*"):
        await wallet.connect(home)
    game = await Game.meet(site)
    await expect(home.get_by_role("link", name="A match waits for you")).to_be_visible()
    await game.get_ready()
    await expect(home.get_by_role("link", name="Back to your match")).to_be_visible()
    await check_screen(home)
    await in_account(home, "Disconnect")
    await expect(home.get_by_role("link", name="Back to your match")).to_be_hidden()

    page = await home.context.new_page()
    await page.goto(f"{site.url}/beads#/match/{game.id.upper()}.")
    await button(page, "This is my match").tap()
    await button(page, "Play as a guest").tap()
    await expect(page.get_by_text("is not in this match")).to_be_visible()
    await check_screen(page)
    await button(page, "This is my match").tap()
    await button(page, "Test Wallet").tap()
    await expect(page.get_by_text("This is your match, but here you are only watching.")).to_be_visible()
    await button(page, "Sign to take your seat").tap()
    await make_move(page, [17, 12])
    await game.amber.socket.close()
    await game.slate.until(moves=[[0, 17, 12]], present=[True, True])

    await in_account(home, "Disconnect")
    await expect(page.get_by_text("You are watching.")).to_be_visible()
    await game.slate.until(present=[False, True])


async def test_a_double_tap_ends_no_chain_and_asks_for_one_signature(site, game, browser):
    await game.play(WIPE_OUT[:6])
    wallet = BrowserWallet()
    wallet.key = game.wallets[0].key
    page = await take_over(browser, game, 0, wallet)
    await point(page, 23).evaluate(DOUBLE_TAP)
    await expect(point(page, 23)).to_have_accessible_name(re.compile("selected"))
    await point(page, 13).dblclick()
    assert await point(page, 13).evaluate(UNDER_A_BEAD_IN_FLIGHT) == "23"
    await expect(page.locator(".prompt p")).to_have_text("Jump on, or stop.")
    await check_screen(page)
    await button(page, "Stop here").focus()
    await game.slate.socket.close()
    await expect(page.locator(".seat.slate")).to_contain_text("away")
    await expect(button(page, "Stop here")).to_be_focused()

    await game.rejoin()
    await tap(page, *WIPE_OUT[6][3:])
    await game.amber.until(moves=lambda moves: [move[1:] for move in moves[6:]] == [WIPE_OUT[6][1:]])
    await game.play(game.amber.state["moves"] + WIPE_OUT[7:], first=7)
    await expect(button(page, "Sign the result")).to_be_visible()
    await check_screen(page)
    wallet.declines = True
    await button(page, "Sign the result").evaluate(DOUBLE_TAP)
    await expect(page.get_by_role("dialog")).to_have_count(1)
    await button(page, "Test Wallet").tap()
    await expect(page.get_by_text("Test Wallet did not sign.")).to_be_visible()
    wallet.declines = False
    wallet.awake.clear()
    await button(page, "Sign the result").press("Enter")
    await button(sheet(page, "Waiting for Test Wallet"), "Cancel").press("Enter")
    await expect(page.get_by_text("was cancelled")).to_be_visible()
    await expect(button(page, "Sign the result")).to_be_focused()
    wallet.awake.set()
    await button(page, "Sign the result").evaluate(DOUBLE_TAP)
    await expect(page.locator(".ending")).to_contain_text("One player has signed")
    assert wallet.asked == ["connect", "sign", "sign", "sign"]


async def test_the_clock_ignores_the_devices_and_a_page_out_of_touch_says_so(site, game, browser):
    page = await take_over(browser, game, 1)
    await expect(page.locator(".prompt")).to_have_text("Amber is thinking…")
    for date in ("2040-01-01", "2001-01-01"):
        await page.clock.set_system_time(date)
        await wake(page)
        await expect(page.get_by_role("timer")).to_have_text(re.compile("10:00|9:5"))
    await game.play([[5, 17, 12]])
    await make_move(page, [7, 17])
    await game.amber.until(moves=[[5, 17, 12], [6, 7, 17]])

    await game.amber.socket.close()
    await expect(page.locator(".seat.amber")).to_contain_text("away")
    await site.stop()
    await expect(page.locator(".prompt")).to_have_text("The match may have moved on.")
    await expect(page.locator(".seat.amber")).not_to_contain_text("away")
    await site.start()
    await expect(page.locator(".prompt")).to_have_text("Amber is thinking…")
    await expect(page.locator(".floating")).to_be_hidden()


async def test_a_watcher_who_finds_no_place_is_told_why_and_gets_the_next(game, browser, monkeypatch):
    monkeypatch.setattr("leaderboard.live.sockets.MAX_WATCHERS", 1)
    first = await game.join()
    page = await browser.open(f"{game.site.url}/beads#/match/{game.id}")
    await expect(page.locator(".floating")).to_contain_text("Waiting for a place")
    await first.socket.close()
    await expect(page.get_by_text("You are watching.")).to_be_visible()
