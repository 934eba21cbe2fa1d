"""A round whose replay takes long, and what a page says when something other than the connection fails."""

import asyncio
import json
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from leaderboard import app
from leaderboard.accepts.feed import FEED
from leaderboard.web.building import built
from tests.leaderboard.competitions.events.players import players, read, settle, table
from tests.leaderboard.noku_page import press
from tests.leaderboard.sdk.test_pages import ready, start_as_guest
from tests.support.screens import check_screen
from tests.support.slow_replays import SLOW, SlowReplays, hang_up, until
from tests.support.wallets import Wallet, submission

pytestmark = pytest.mark.databases("sqlite")
AMBER = Wallet("amber")
SCORES = "/api/games/adding/1/scores"
LARGE = {"size": "large"}


@pytest.fixture
def slow(site, monkeypatch):
    with SlowReplays(monkeypatch) as slow:
        yield slow


async def slow_round(site):
    issued = await site.post("/api/games/adding/1/tickets", wallet=AMBER.address, options=LARGE)
    return submission(issued, [[0, SLOW]], AMBER, SLOW)


async def test_a_post_is_asked_for_again_until_its_one_replay_has_ended(site, slow):
    body = await slow_round(site)
    assert await site.post(f"{SCORES}?wait=1", **body, status=202) == {"checking": True}
    await site.post(f"{SCORES}?wait=soon", **body, status=400)
    again = asyncio.gather(site.post(f"{SCORES}?wait=30", **body), site.post(SCORES, **body))
    slow.end()
    assert ([each["entry"]["rank"] for each in await again], slow.begun) == ([1, 1], 1)


async def test_a_score_that_stands_is_answered_while_the_verifier_is_away(site, monkeypatch):
    monkeypatch.setattr(app, "VERIFIER_RETRY_S", 0)
    await site.restart()
    body = await slow_round(site)
    answer = await site.post(SCORES, **body)
    await site.stop_verifier()
    assert await site.post(SCORES, **body) == answer
    await site.post(SCORES, **body | {"ticket": body["ticket"][:-1]}, status=503)


async def test_a_verifier_with_no_room_is_busy_and_not_away(site, monkeypatch):
    monkeypatch.setattr(app, "VERIFIER_RETRY_S", 0)
    monkeypatch.setattr("verifier.engines.slots.PLACES_A_QUEUE", 0)
    await site.restart()
    assert "is busy" in (await site.post(SCORES, **await slow_round(site), status=503))["detail"]


async def test_an_event_waits_for_a_round_that_came_in_time_even_through_a_restart(site, slow):
    maker, player = await players(site, "maker", "amber")
    event = await maker.make(game="adding/1", options=LARGE)
    issued = await player.ticket(event)
    site.clock.advance(issued["expires_at"] - site.clock())
    posted = asyncio.create_task(site.post(SCORES, **submission(issued, [[0, SLOW]], AMBER, SLOW)))
    await slow.have_begun()
    await hang_up(posted)
    await site.restart()
    await settle(site, event)
    assert (await read(site, event))["phase"] == "closing"

    async def is_finished():
        await site.app[FEED].read_to_the_end()
        await settle(site)
        return (await read(site, event))["phase"] == "finished"

    slow.end()
    await until(is_finished)
    assert await table(site, event) == [(AMBER.address, SLOW)]


async def played(site, browser, number):
    page = await ready(await browser.open(f"{site.url}/games/adding/1/", frozen=True))
    await start_as_guest(page, json.dumps(LARGE))
    await page.evaluate("(number) => { round.play(number); round.end(); }", number)
    return page


async def test_a_page_names_a_proxys_refusal_and_then_shows_that_the_verifier_is_checking(
    site, slow, browser
):
    page = await played(site, browser, SLOW)
    await page.route("**/scores?*", lambda route: route.fulfill(status=413, body="<h1>Too large</h1>"))
    await press(page, "Sign and post")
    await expect(page.get_by_text("A proxy in front of the leaderboard refuses a request")).to_be_visible()

    await page.route("**/scores?*", lambda route: route.continue_(url=f"{site.url}{SCORES}?wait=1"))
    await page.clock.fast_forward(1000)
    await expect(page.get_by_text("the verifier is still checking it")).to_be_visible()
    await expect(page.get_by_text("left to post")).to_be_hidden()
    await check_screen(page)
    await page.reload()
    slow.end()
    await expect(page.get_by_text(f"Verified: {SLOW} points")).to_be_visible()
    assert slow.begun == 1


async def test_a_round_past_a_limit_is_sent_once_and_not_blamed_on_the_page(site, browser):
    page, sent = await played(site, browser, 5), []

    async def make_it_too_deep(route):
        # The page could not play such a move itself.
        sent.append(route)
        issued = await site.post("/api/games/adding/1/tickets", wallet=AMBER.address)
        await route.continue_(post_data=submission(issued, [[0, 669]], AMBER, 0))

    await page.route("**/scores?*", make_it_too_deep)
    await press(page, "Sign and post")
    await expect(
        page.get_by_text(re.compile("too heavy for the verifier.* no fault of yours"))
    ).to_be_visible()
    assert len(sent) == 1


async def test_a_game_that_does_not_load_names_the_cause(site, browser):
    async def blank(_request):
        return web.Response(text="<!doctype html><title>A game</title>", content_type="text/html")

    other_site = web.Application()
    other_site.router.add_get("/", blank)
    other_site.router.add_static("/copy", await asyncio.to_thread(built))
    connecting = """async ([name, site]) => {
      const { connect } = await import("/copy/sdk.js");
      return connect(name, { site }).catch((error) => error.message);
    }"""
    async with TestServer(other_site) as server:
        origin = str(server.make_url("")).rstrip("/")
        page = await browser.open(origin)
        assert f"--allow-origin {origin}" in await page.evaluate(connecting, ["adding/1", site.url])
        await site.restart(allow_origin=(origin,))
        assert "has no game named addng/1" in await page.evaluate(connecting, ["addng/1", site.url])
        await site.stop()
        assert "your connection is down" in await page.evaluate(connecting, ["adding/1", site.url])
