"""A wallet that is slow, silent or asked twice, and the tabs that share it."""

import pytest
from playwright.async_api import expect

from tests.leaderboard.noku_page import FrozenRound, press
from tests.leaderboard.shell.steps import (
    account_button,
    card_of,
    choose,
    given_name,
    in_account,
    play_as_guest,
    sheet,
    short,
    sign_card,
)
from tests.support.browser import DESKTOP, BrowserWallet
from tests.support.screens import check_screen

pytestmark = pytest.mark.slow


def waiting(page):
    return sheet(page, "Waiting for Test Wallet")


async def test_a_silent_wallet_can_be_cancelled_and_its_late_answer_changes_nothing(site, browser):
    wallet = BrowserWallet()
    wallet.awake.clear()
    page = await browser.open(site.url, wallet=wallet)
    await choose(page, "Test Wallet")
    await check_screen(page)
    await press(page, "Cancel")
    await expect(page.get_by_role("alert")).to_have_text("The request to Test Wallet was cancelled.")
    await expect(page.get_by_role("button", name="Test Wallet")).to_be_focused()
    wallet.awake.set()
    await page.evaluate("testWalletConnect(true)")
    await expect(account_button(page)).to_have_text("Connect")

    await page.keyboard.press("Enter")
    await expect(account_button(page)).to_have_text(short(wallet.address))
    wallet.awake.clear()
    await sign_card(site, page, "late")
    await expect(waiting(page)).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("alert")).to_contain_text("cancelled")
    await expect(page.get_by_role("button", name="Sign and save")).to_be_focused()
    wallet.awake.set()
    await page.evaluate("testWalletConnect(true)")
    assert (len(wallet.signed), await card_of(site, wallet.address)) == (1, None)


async def test_a_round_whose_signature_was_cancelled_is_posted_later(site, browser):
    wallet = BrowserWallet()
    page = await browser.open(site.url, wallet=wallet, frozen=True)
    await wallet.connect(page)
    await (await FrozenRound(page, site.clock).start()).finish()
    wallet.awake.clear()
    await press(page, "Sign and post")
    await press(page, "Cancel")
    await expect(page.locator(".result")).to_contain_text("was cancelled")
    await expect(page.get_by_role("button", name="Sign and post")).to_be_focused()
    wallet.awake.set()
    await page.keyboard.press("Enter")
    await expect(page.locator(".result")).to_contain_text("Verified")


async def test_a_second_press_neither_asks_again_nor_cancels(site, browser):
    wallet = BrowserWallet()
    wallet.awake.clear()
    page = await browser.open(site.url, wallet=wallet, device=DESKTOP, reduced_motion="reduce")
    await page.get_by_role("button", name="Connect").dblclick()
    await page.get_by_role("button", name="Test Wallet").dblclick()
    await page.keyboard.press("Enter")
    await page.mouse.click(5, 5)
    await expect(waiting(page)).to_be_visible()
    wallet.awake.set()
    await expect(page.get_by_role("dialog")).to_have_count(0)

    first, second, other = await page.evaluate(
        """async () => {
          const { currentSigner, onSignerChange } = await import("/static/ui/account.js");
          const { sign } = currentSigner() ?? (await new Promise(onSignerChange));
          return Promise.all(["a", "a", "b"].map((text) => sign(text).catch((error) => error.message)));
        }"""
    )
    assert first == second == wallet.key.sign(b"a").signature.hex()
    assert "another request open" in other
    assert wallet.asked == ["connect", "sign"]


async def test_every_tab_follows_a_connect_a_switch_and_a_disconnect(site, browser):
    wallet = BrowserWallet()
    page = await browser.open(site.url, wallet=wallet)
    other = await page.context.new_page()
    await other.goto(f"{site.url}/beads")
    guest = await play_as_guest(page)
    await expect(account_button(other)).to_have_text(given_name(guest))
    await in_account(page, "Switch")
    await page.get_by_role("button", name="Test Wallet").click()
    await expect(account_button(other)).to_have_text(short(wallet.address))
    assert wallet.asked == ["connect"]

    wallet.awake.clear()
    await sign_card(site, other, "gone")
    await expect(waiting(other)).to_be_visible()
    await in_account(page, "Disconnect")
    await expect(other.get_by_role("dialog")).to_have_count(0)
    await expect(account_button(other)).to_have_text("Connect")
    wallet.awake.set()
    await other.reload()
    await expect(account_button(other)).to_have_text("Connect")


async def test_a_disconnect_on_one_games_page_drops_the_pass_of_the_other(site, browser):
    page = await browser.open(f"{site.url}/beads")
    await play_as_guest(page)
    await press(page, "Invite a friend")
    await expect(page.locator("main code")).to_be_visible()
    await page.goto(site.url)
    stored_pass = "JSON.parse(localStorage['beads-pass']).value"
    assert await page.evaluate(stored_pass)
    await in_account(page, "Disconnect")
    assert await page.evaluate(stored_pass) is None


async def test_connecting_in_another_tab_starts_no_round_in_this_one(site, browser):
    page = await browser.open(site.url)
    await press(page, "Play ranked")
    other = await page.context.new_page()
    await other.goto(site.url)
    await expect(account_button(page)).to_have_text(given_name(await play_as_guest(other)))
    await press(page, "Close")
    await expect(page.get_by_role("button", name="Play ranked")).to_be_focused()
    assert "round" not in page.url
