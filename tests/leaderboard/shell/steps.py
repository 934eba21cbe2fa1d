"""What a player does in the header and its sheets."""

import base58
from nacl.signing import SigningKey
from playwright.async_api import expect

from leaderboard.identity.names import names_for
from tests.leaderboard.noku_page import press

NOTE_WEBCRYPTO = """if (crypto.subtle) {
  const sign = crypto.subtle.sign.bind(crypto.subtle);
  crypto.subtle.sign = (...asked) => ((window.signedWithWebCrypto = true), sign(...asked));
}"""


def account_button(page):
    return page.locator(".site-header .account")


def sheet(page, title):
    return page.get_by_role("dialog", name=title)


def short(address):
    return f"{address[:4]}…{address[-4:]}"


def given_name(address):
    return next(names_for(address))


async def choose(page, option):
    await press(page, "Connect")
    await page.get_by_role("button", name=option).click()


async def play_as_guest(page):
    """Gives the guest's address, unless storage is off."""
    await choose(page, "Play as a guest")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    seed = await page.evaluate("""() => {
      try { return JSON.parse(localStorage["guest-key"]).value; } catch { return null; }
    }""")
    return seed and base58.b58encode(bytes(SigningKey(bytes.fromhex(seed)).verify_key)).decode()


async def in_account(page, action):
    await account_button(page).click()
    await sheet(page, "Your account").get_by_role("button", name=action).click()


async def sign_card(site, page, tag, motto=""):
    site.clock.advance(1)
    await in_account(page, "card")
    await page.get_by_label("Tag").fill(tag)
    await page.get_by_label("Motto").fill(motto)
    await press(page, "Sign and save")


async def card_of(site, address):
    return (await site.get(f"/api/players/{address}"))["card"]
