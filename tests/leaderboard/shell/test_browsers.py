"""The main journeys in Firefox and WebKit, and what a browser that is too old is told."""

import pytest
from playwright.async_api import expect

from leaderboard.solo.timing import COUNTDOWN_MS
from rules.noku import NOKU
from tests.leaderboard.rounds import ROOM, standings
from tests.leaderboard.shell.steps import NOTE_WEBCRYPTO
from tests.support.games import WIPE_OUT, WIPE_OUT_SCORES
from tests.support.screens import check_screen
from tests.support.webdriver import firefox, webkit

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]

BESIDE_BLUE = 18
# These drivers have no clock of their own. Timers run on, and the time that the page reads is the test's.
STOP_TIME = """() => {
  window.passedMs = 0;
  const [date, uptime] = [Date.now(), performance.now()];
  Date.now = () => date + passedMs;
  performance.now = () => uptime + passedMs;
}"""
LACKS = {
    "iOS 15": "delete AbortSignal.timeout",
    "Firefox 115": "CSS.supports = (condition) => !condition.includes(':has')",
}


@pytest.fixture(params=[firefox, webkit])
async def other_browser(request, tmp_path):
    async with request.param(tmp_path) as driver:
        yield driver


async def test_a_guest_posts_a_round_of_noku(site, other_browser):
    async def pass_time(ms):
        site.clock.advance(ms)
        await page.run("(ms) => (passedMs += ms)", ms)

    page = await other_browser.open(f"{site.url}/#/room/{ROOM}")
    await page.run(STOP_TIME)
    await page.press("Play ranked")
    await page.press("Play as a guest")
    await page.see(".countdown", "3")
    await pass_time(COUNTDOWN_MS + 50)
    tile = f".arena .tile:nth-child({BESIDE_BLUE + 1})"
    await page.press(selector=tile)
    await pass_time(100)
    await page.see(f"{tile}[data-owner=blue]")
    await pass_time(NOKU.clock_ms)
    await page.run(f"() => {{ {NOTE_WEBCRYPTO} }}")
    await page.press("Sign and post")
    await page.see(".result", "Verified")
    assert await page.run("() => window.signedWithWebCrypto")

    await page.press("See the board")
    await page.press(selector=".ranking [aria-current] a")
    await page.see(".transport")
    [record] = (await site.verifier.get("/v1/accepted"))["records"]
    assert (record["moves"], await standings(site)) == ([[1, BESIDE_BLUE]], [record["verdict"]["wallet"]])


async def test_two_guests_play_a_match_of_beads(site, other_browser):
    amber = await other_browser.open(f"{site.url}/beads")
    await amber.press("Invite a friend")
    await amber.press("Play as a guest")
    link = await amber.wait_for("() => document.querySelector('main code')?.textContent")
    slate = await other_browser.open(link.replace("127.0.0.1", "localhost"))
    await slate.press("Take the seat")
    await slate.press("Play as a guest")
    for page in (amber, slate):
        await page.press("I'm ready")

    for index, (_, *path) in enumerate(WIPE_OUT):
        page = (amber, slate)[index % 2]
        await page.see(".prompt", "Your move. Tap a bead.")
        site.clock.advance(1000)
        for point in path:
            await page.press(selector=f'[data-point="{point}"]')
        if await page.run("() => document.body.innerText.includes('Stop here')"):
            await page.press("Stop here")

    for page in (amber, slate):
        await page.see(".ending", "Verified, with both players' signatures.")
    [record] = (await site.verifier.get("/v1/accepted"))["records"]
    assert (record["verdict"]["score"], record["verdict"]["opponent_score"]) == WIPE_OUT_SCORES


@pytest.mark.parametrize(("path", "old"), [("/", "iOS 15"), ("/beads", "Firefox 115")])
async def test_an_old_browser_is_told_so_and_nothing_else_runs(site, browser, path, old):
    page = await browser.open(site.url + path, prepare=lambda context: context.add_init_script(LACKS[old]))
    await expect(page.get_by_role("heading")).to_have_text("This browser is too old")
    await page.screenshot()  # It waits until the page is drawn.
    await check_screen(page)
    await expect(page.get_by_role("button")).to_have_count(0)
