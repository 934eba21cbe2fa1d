"""The site under `/play/` of a real HAProxy, set up as the docs say."""

import pytest
from playwright.async_api import expect

from tests.leaderboard.built_in.beads.steps import button, get_ready, make_move
from tests.leaderboard.noku_page import FrozenRound, press
from tests.leaderboard.rounds import ROOM
from tests.leaderboard.sub_path import under_sub_path
from tests.support.browser import BrowserWallet
from tests.support.screens import check_screen

pytestmark = pytest.mark.slow


@pytest.fixture
def proxy_url(site):
    with under_sub_path(site) as url:
        yield url


async def test_both_games_and_their_links_work_under_a_sub_path(site, browser, proxy_url):
    wallet, failed = BrowserWallet(), []
    page = await browser.open(
        "about:blank", wallet=wallet, frozen=True, permissions=["clipboard-read", "clipboard-write"]
    )
    page.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))

    await page.goto(f"{proxy_url}/play#/room/{ROOM}")
    await wallet.connect(page)
    await press(page, "Share link")
    await expect(page.get_by_text("Link copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == f"{proxy_url}/play/#/room/{ROOM}"
    await (await FrozenRound(page, site.clock).start()).finish()
    await press(page, "Sign and post")
    await page.get_by_role("link", name="See the board").click()
    download = await page.locator("a[download]").get_attribute("href")
    assert wallet.address in await (await page.request.get(download)).text()

    await page.clock.resume()
    await page.get_by_role("link", name="Beads").click()
    await press(page, "Invite a friend")
    link = await page.locator("main code").inner_text()
    assert link.startswith(f"{proxy_url}/play/beads#/join/")
    friend = await browser.open(link.replace("beads#", "beads/#"))
    await press(friend, "Take the seat")
    await button(friend, "Play as a guest").click()
    await get_ready(page, friend)
    await make_move(page, [17, 12])
    await make_move(friend, [7, 17])
    await make_move(page, [22, 12])
    await expect(friend.locator(".prompt.yours")).to_be_visible()
    site.clock.advance(200_000)
    await expect(page.locator(".headline")).to_contain_text("You win!")
    await press(page, "Sign the result")
    await page.get_by_role("link", name="Replay").click()
    await expect(page.get_by_role("slider")).to_be_visible()
    await page.get_by_role("link", name="Ladder").click()
    download = await page.locator("a[download]").get_attribute("href")
    assert wallet.address in await (await page.request.get(download)).text()
    assert failed == []


@pytest.mark.parametrize(
    "rule", ["http-request del-header Upgrade", "http-request deny if { req.hdr(Upgrade) -m found }"]
)
async def test_a_proxy_that_passes_no_websocket_is_named_in_the_page_and_the_log(site, browser, caplog, rule):
    with under_sub_path(site, rule) as proxy_url:
        page = await browser.open(f"{proxy_url}/play/beads")
        await press(page, "Find an opponent")
        async with page.expect_response("**/api/beads/lobby"):
            await button(page, "Play as a guest").click()
        await expect(page.get_by_text("a proxy or this network blocks the live connection")).to_be_visible()
        await check_screen(page)
    assert sum("no WebSocket upgrade" in message for message in caplog.messages) == 1
