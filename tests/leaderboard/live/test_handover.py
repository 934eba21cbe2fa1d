"""A rolling restart calls off no duel."""

import asyncio
from contextlib import AsyncExitStack

import aiohttp
import pytest

from leaderboard.runtime.clock import wall_clock
from leaderboard.runtime.outages import Outages
from leaderboard.web.app_keys import OUTAGES, SITE_CLOCK
from tests.leaderboard.built_in.duel.duelists import BLUE, CORAL, SLUG, Duel
from tests.leaderboard.live.players import PATIENCE_S, Socket
from tests.leaderboard.process import served
from tests.leaderboard.site import Site
from tests.support.service import verifier_in_loop

pytestmark = pytest.mark.databases("postgres")


async def notice_the_stop(site):
    """Let half a second pass, and return once it is on record."""
    site.clock.advance(500)
    async with asyncio.timeout(PATIENCE_S):
        while site.app[OUTAGES].known_until_ms < site.app[SITE_CLOCK]():
            await site.app[OUTAGES].beat()


async def test_each_process_restarts_in_turn_and_the_duel_is_rated(site):
    twin = await site.twin()
    duel = await Duel.start(site, slate_at=twin)
    duel.set_clock(0)
    for step, seat, stopping, serving in [(0, BLUE, site, twin), (5, CORAL, twin, site)]:
        await serving.app[OUTAGES].beat()
        await stopping.stop()
        await notice_the_stop(serving)
        duel.sites = [serving, serving]
        await duel.rejoin()
        await duel.flip(seat, step + 5)
        await stopping.start()
    # Players who are timed by the clock are excused as for any outage.
    assert site.app[OUTAGES].excused_ms(0, site.app[SITE_CLOCK]()) == 1000
    state = await duel.end()
    assert (await site.get(f"/api/noku-duel/results/{state['ticket']['id']}"))["rated"]


async def test_a_duel_is_called_off_where_no_process_is_left(site):
    twin = await site.twin()
    duel = await Duel.start(site)
    duel.set_clock(0)
    await asyncio.gather(site.stop(), twin.stop())
    site.clock.advance(500)
    await site.start()
    await duel.rejoin()
    await duel.seats[BLUE].until(status="called_off", interrupted=True)


async def test_a_process_that_ends_with_no_handover_still_calls_a_duel_off(site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Outages, "_stop", lambda *_: asyncio.sleep(0))
        twin = await site.twin()
    duel = await Duel.start(site, slate_at=twin)
    duel.set_clock(0)
    await twin.stop()
    await notice_the_stop(site)
    await duel.seats[BLUE].send("move", **duel.asking(BLUE, 5, duel.open_tile(BLUE, 5)))
    await duel.seats[BLUE].until(status="called_off", interrupted=True)


@pytest.mark.slow
async def test_on_sigterm_a_process_serves_a_duelist_until_they_have_moved(tmp_path, database_url):
    async with AsyncExitStack() as stack:
        verifier = await stack.enter_async_context(verifier_in_loop(tmp_path / "ledger", wall_clock))
        staying, stopping = places = [Site(tmp_path / name, wall_clock) for name in ("staying", "stopping")]
        for place in places:
            place.folder.mkdir()
            flags = ("--database", database_url, "--verifier", verifier.url)
            serving = served(place.folder, *flags, VERIFIER_TOKEN=verifier.token)
            place.process = await asyncio.to_thread(stack.enter_context, serving)
            place.http = await stack.enter_async_context(aiohttp.ClientSession(place.process.url))
        duel = await Duel.meet(staying)
        coral = Socket(await stopping.http.ws_connect(f"/api/{SLUG}/matches/{duel.id}"))
        await coral.send("hello", pass_key=duel.passes[CORAL], movable=True)
        duel.seats[CORAL] = coral
        await duel.get_ready()

        stopping.process.terminate()
        await coral.next("leaving")
        while await coral.clock_ms() < 0:
            await asyncio.sleep(0.1)
        step, *_ = await duel.flip(CORAL, 0)
        await coral.socket.close()
        assert await asyncio.to_thread(stopping.process.wait, PATIENCE_S) == 0
        duel.seats[CORAL] = await duel.join(duel.passes[CORAL])
        await duel.flip(BLUE, step + 1)
