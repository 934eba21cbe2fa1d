"""A phone's ways to a wallet: links into the wallets' browsers, and Mobile Wallet Adapter."""

from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from playwright.async_api import expect

from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import ROOM
from tests.leaderboard.shell.steps import account_button, card_of, choose, in_account, sheet, short, sign_card
from tests.support.browser import ANDROID, DESKTOP, LAN_HOST, BrowserWallet
from tests.support.screens import check_screen
from tests.support.wallet_app import WalletApp

pytestmark = pytest.mark.slow

LIBRARY = "static/bundled/mobile-wallet-adapter-*.js"
LOOPBACK_PERMISSION = """
const permission = { state: %r };
navigator.permissions.query = async () => permission;
const { fetch } = window;
window.fetch = async (url, options) =>
  url === "http://localhost" ? (permission.state = window.ownersAnswer) : fetch(url, options);
"""


@pytest.fixture
async def app():
    async with WalletApp() as running:
        yield running


@pytest.fixture
def phone(site, browser, app):
    async def open_phone(url=site.url, permission="granted", **options):
        async def prepare(context):
            await context.add_init_script(LOOPBACK_PERMISSION % permission)
            await app.install(context)

        return await browser.open(url, device=ANDROID, prepare=prepare, **options)

    return open_phone


def links(page):
    return page.get_by_role("link", name="Open in")


async def test_links_open_this_very_page_in_a_wallets_browser_where_that_can_help(site, browser):
    async def without_the_library(context):
        await context.route(f"**/{LIBRARY}", lambda route: route.fulfill(status=404))

    here = f"{site.url}/?from=a&b=%20#/room/{ROOM}"
    page = await browser.open(here, device=ANDROID, prepare=without_the_library)
    await press(page, "Connect")
    routes = ["phantom.app/ul/browse", "solflare.com/ul/v1/browse", "backpack.app/ul/v1/browse"]
    for link, route in zip(await links(page).all(), routes, strict=True):
        href = urlsplit(await link.get_attribute("href"))
        path, _, opened = href.path.rpartition("/")
        assert (href.netloc + path, unquote(opened), parse_qs(href.query)) == (
            route,
            here,
            {"ref": [site.url]},
        )
    await expect(page.get_by_role("button", name="Wallet app")).to_have_count(0)

    for options, text in (
        ({"device": DESKTOP}, "No Solana wallet found"),
        ({"device": ANDROID, "wallet": BrowserWallet()}, "Test Wallet"),
    ):
        page = await browser.open(site.url, **options)
        await press(page, "Connect")
        await expect(page.get_by_role("dialog")).to_contain_text(text)
        await expect(links(page)).to_have_count(0)


async def test_plain_http_says_that_it_rules_wallets_out(site, phone):
    page = await phone(site.url.replace("127.0.0.1", LAN_HOST))
    await press(page, "Connect")
    await expect(page.get_by_role("dialog")).to_contain_text("Wallets need an https address")
    await expect(links(page).or_(page.get_by_role("button", name="Wallet app"))).to_have_count(0)


async def test_a_wallet_app_connects_once_and_each_form_of_its_answer_is_a_good_signature(site, phone, app):
    page = await phone()
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    await page.reload()
    await press(page, "Connect")
    await expect(page.get_by_role("button", name="Wallet app")).to_be_visible()
    await check_screen(page)
    await page.get_by_role("button", name="Wallet app").click()
    await expect(account_button(page)).to_have_text(short(app.wallet.address))
    await page.reload()
    await expect(account_button(page)).to_have_text(short(app.wallet.address))

    def from_hardware(message, _):
        headed = b"\xffsolana offchain\x01\x01" + app.wallet.public_key + message
        return headed + app.wallet.sign_bytes(headed)

    answers = {"appended": app.answer, "alone": lambda _, signature: signature, "hardware": from_hardware}
    for tag, answer in answers.items():
        app.answer = answer
        await sign_card(site, page, tag)
        await expect(page.get_by_role("dialog")).to_have_count(0)
        assert (await card_of(site, app.wallet.address))["tag"] == tag
    assert app.asked == [f"connect {site.url}", "sign", "sign", "sign"]
    assert hosts - {""} == {urlsplit(site.url).netloc}

    await in_account(page, "Disconnect")
    assert "auth_token" not in await page.evaluate("JSON.stringify(localStorage)")


async def test_a_wallet_app_may_go_silent_forget_the_site_or_need_a_fresh_tap(site, phone, app):
    page = await phone()
    await choose(page, "Wallet app")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    app.awake.clear()
    await sign_card(site, page, "phone")
    await press(page, "Cancel")
    await expect(page.get_by_role("alert")).to_contain_text("cancelled")

    app.awake.set()
    app.tokens.clear()
    await page.evaluate("Object.defineProperty(navigator, 'userActivation', { value: { isActive: false } })")
    await press(page, "Sign and save")
    await press(page, "Open my wallet app")
    await expect(account_button(page)).to_contain_text("phone")
    assert app.asked[-2:] == [f"connect {site.url}", "sign"]


async def test_a_phone_that_cannot_reach_a_wallet_app_is_told_why(phone, app):
    page = await phone(permission="prompt")
    await page.evaluate("window.ownersAnswer = 'denied'")
    await choose(page, "Wallet app")
    await press(page, "Continue")
    await expect(page.get_by_role("alert")).to_contain_text("Allow that in the site's settings")

    app.installed = False
    await page.reload()
    await page.evaluate("window.ownersAnswer = 'granted'")
    await choose(page, "Wallet app")
    await press(page, "Continue")
    await expect(page.get_by_role("alert")).to_contain_text("No wallet app opened")
    await expect(sheet(page, "Who is playing?").get_by_role("link", name="Open in Phantom")).to_be_visible()
