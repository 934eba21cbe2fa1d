"""The page, in real Chromium, on phones. Their clocks are frozen, and follow the host's as they are woken."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from rules.duel import DUEL
from tests.leaderboard.built_in.beads.steps import button, get_ready, wake
from tests.leaderboard.built_in.duel.duelists import BLUE, CORAL, SLUG, Duel
from tests.leaderboard.live.players import PATIENCE_S, connect
from tests.support.browser import BrowserWallet
from tests.support.screens import check_screen
from tests.support.slow_proxy import SlowProxy

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")

SEED = 288545021
"""Each side starts on tile 17 of its own view, with tile 12 between the two."""


@pytest.fixture(autouse=True)
def known_start(monkeypatch):
    make_setup = DUEL.make_setup
    monkeypatch.setattr(DUEL, "make_setup", lambda asked, _fresh: make_setup(asked, SEED))


def tile(page, number):
    return page.locator(".arena .tile").nth(number)


async def shows(page, *, blue, coral):
    await expect(page.locator(".score")).to_have_text([str(len(blue)), str(len(coral))])
    for owner, tiles in (("blue", blue), ("coral", coral)):
        for number in tiles:
            await expect(tile(page, number)).to_have_attribute("data-owner", owner)


async def let_pass(site, ms, pages, time_left):
    site.clock.advance(ms)
    for page in pages:
        await wake(page)
    for page in pages:
        await expect(page.locator(".time strong")).to_have_text(time_left)
        await expect(page.locator(".countdown")).to_be_empty()


async def take_seat(browser, duel, seat, url=None, **options):
    stored = {"wallet": duel.wallets[seat].address, "key": duel.passes[seat], "renewAt": 2**50}
    entry = {"name": "beads-pass", "value": json.dumps({"version": 1, "value": stored})}
    url = url or duel.site.url
    storage = {"origins": [{"origin": url, "localStorage": [entry]}]}
    return await browser.open(f"{url}/duels#/match/{duel.id}", storage_state=storage, frozen=True, **options)


@pytest.mark.slow
async def test_two_phones_duel_through_a_slow_network_to_a_verified_result(site, browser):
    port, wallet = site.settings.port, BrowserWallet()
    async with SlowProxy(port, seed=1) as near, SlowProxy(port, seed=2) as far:
        ann = await browser.open(f"{near.url}/duels", wallet=wallet, frozen=True)
        await wallet.connect(ann)
        await button(ann, "Invite a friend").tap()
        link = await ann.locator("code").inner_text()
        bob = await browser.open(link.replace(near.url, far.url), frozen=True)
        await button(bob, "Take the seat").tap()
        await button(bob, "Play as a guest").tap()
        await get_ready(*(pages := (ann, bob)))
        for page in pages:
            await expect(page.locator(".countdown")).to_have_text("3")
            await shows(page, blue=[17], coral=[7])
        await let_pass(site, 3_000, pages, "0:45")

        # Both see their own flip of the middle tile at once. Bob's is held up, and goes back.
        far.flowing.clear()
        await tile(bob, 12).tap()
        await shows(bob, blue=[17, 12], coral=[7])
        await tile(ann, 12).tap()
        cy = await browser.open(f"{site.url}/duels#/watch", frozen=True)
        await cy.locator(".live-match").tap()
        await shows(cy, blue=[17, 12], coral=[7])
        far.flowing.set()
        await shows(bob, blue=[17], coral=[7, 12])
        await expect(bob.locator(".callout")).to_have_text("They got there first")
        await tile(bob, 16).tap()
        await shows(ann, blue=[17, 12], coral=[7, 8])

        await bob.reload()
        await shows(bob, blue=[17, 16], coral=[7, 12])
        await let_pass(site, 2_000, pages, "0:43")
        await tile(bob, 12).tap()
        await shows(ann, blue=[17], coral=[7, 8, 12])
        await let_pass(site, 43_000, pages, "0:00")
        await expect(ann.locator(".duel-status")).to_contain_text("Time is up")
        site.clock.advance(200)
        await button(ann, "Sign the result").tap()

        for page, headline in ((ann, "You lose"), (bob, "You win!"), (cy, "wins")):
            await expect(page.locator(".ending")).to_contain_text("Verified, with both players' signatures.")
            await expect(page.locator("h1")).to_contain_text(headline)
        await expect(bob.locator(".total td")).to_have_text(["3", "1"])
        await expect(bob.locator(".rating td")).to_have_text(
            [re.compile(r"\+"), re.compile("\N{MINUS SIGN}")]
        )
        [record] = (await site.verifier.get("/v1/accepted"))["records"]
        assert record["moves"] == [[0, BLUE, 12], [0, CORAL, 8], [20, CORAL, 12]]
        assert (record["verdict"]["wallet"], record["verdict"]["score"]) == (wallet.address, 1)

        await button(ann, "Rematch").tap()
        await expect(ann.locator(".ending")).to_contain_text("Rematch offered")
        await expect(bob.locator(".ending")).to_contain_text("wants a rematch")
        await check_screen(bob)
        await button(bob, "Rematch").tap()
        await get_ready(ann, bob)
        await expect(ann.locator(".countdown")).to_have_text("3")


@pytest.mark.slow
async def test_a_drop_takes_back_an_unsent_flip_and_returns_to_the_duel(site, browser):
    duel = await Duel.start(site)
    duel.set_clock(0)
    async with SlowProxy(site.settings.port, round_trip_ms=0, jitter_ms=0) as network:
        page = await take_seat(browser, duel, CORAL, network.url)
        await shows(page, blue=[17], coral=[7])
        await tile(page, 0).tap()
        await expect(page.locator(".callout")).to_have_text("Flip next to one of your tiles")
        network.flowing.clear()
        await tile(page, 18).tap()
        await shows(page, blue=[17, 18], coral=[7])
        await network.cut()
        network.flowing.set()
        await expect(page.locator(".duel-status")).to_contain_text("may be out of date")
        await tile(page, 16).tap()
        await expect(page.locator(".callout")).to_have_text("No connection")
        await shows(page, blue=[17], coral=[7])

        await duel.flip(BLUE, 0, 22)
        await wake(page)
        await shows(page, blue=[17], coral=[7, 2])
        await tile(page, 17).focus()
        await page.keyboard.press("ArrowUp")
        await page.keyboard.press("Enter")
        await duel.seats[BLUE].until(moves=[[0, BLUE, 22], [0, CORAL, 12]])


@pytest.mark.slow
@pytest.mark.databases("postgres")
async def test_a_page_moves_to_another_process_before_its_own_stops(site, browser):
    duel, twin = await Duel.start(site), await site.twin()
    duel.set_clock(0)
    async with SlowProxy(twin.settings.port, round_trip_ms=0, jitter_ms=0) as balancer:
        page = await take_seat(browser, duel, CORAL, balancer.url)
        await shows(page, blue=[17], coral=[7])
        async with page.expect_websocket():
            stopping = asyncio.create_task(twin.stop())
        # No other process can be reached yet, so the old one serves on.
        await tile(page, 18).tap()
        await duel.seats[BLUE].until(moves=[[0, CORAL, 6]])
        assert not stopping.done()

        balancer.target_port = site.settings.port
        await asyncio.wait_for(stopping, PATIENCE_S)
        await duel.flip(BLUE, 0, 22)
        await shows(page, blue=[17, 18], coral=[7, 2])
        await expect(page.locator(".floating")).to_be_empty()


@pytest.mark.slow
async def test_an_outage_is_explained_and_the_two_can_play_again(site, browser):
    duel = await Duel.start(site)
    duel.set_clock(5_000)
    page = await take_seat(browser, duel, BLUE)
    await expect(page.locator(".time strong")).to_have_text("0:40")
    await check_screen(page)
    await site.stop()
    await expect(page.locator(".duel-status")).to_contain_text("may be out of date")
    site.clock.advance(4_000)
    await site.start()
    await wake(page)
    await expect(page.locator("h1")).to_have_text("Called off")
    await expect(page.locator("main")).to_contain_text("nothing was rated")
    await check_screen(page)
    await expect(button(page, "Rematch")).to_be_visible()
    for key in duel.passes:
        await (await connect(site, f"matches/{duel.id}/rematch/lobby", key, SLUG)).next("welcome")


@pytest.mark.slow
async def test_from_the_first_screen_to_the_ladder_a_history_and_a_replay(site, browser):
    duel = await Duel.start(site)
    for step, seat, number in [(0, BLUE, 16), (1, CORAL, 12)]:
        duel.set_clock(100 * step)
        await duel.flip(seat, step, number)
    page = await browser.open(f"{site.url}/noku", reduced_motion="reduce")
    await page.get_by_role("link", name="Duel another player").tap()
    for tab, words in (("Play", "Noku for two"), ("How to play", "Against a person"), ("Watch", "2 flips")):
        await page.get_by_role("link", name=tab, exact=True).tap()
        await expect(page.locator("main")).to_contain_text(words)
        await check_screen(page)

    await duel.end()
    await page.get_by_role("link", name="Ladder").tap()
    await expect(page.locator(".figure small")).to_have_text(["0 won · 1 drawn · 0 lost"] * 2)
    await check_screen(page)
    await page.locator(".ranking a").first.tap()
    await expect(page.locator(".outcome")).to_contain_text("Drew")
    await check_screen(page)
    await page.locator(".ranking a").tap()
    await expect(page.locator("h1")).to_contain_text("A draw")
    await shows(page, blue=[17], coral=[7])
    await button(page, "Next flip").tap()
    await shows(page, blue=[17, 16], coral=[7])
    await button(page, "Next flip").tap()
    await shows(page, blue=[17, 16], coral=[7, 12])
    await check_screen(page)
