"""A site that was away gets every accept, or says what it missed."""

import asyncio
import shutil

from aiohttp.test_utils import TestClient, TestServer

from leaderboard.accepts.feed import FEED, Feed
from leaderboard.accepts.gaps import RECENT_MS
from leaderboard.monitoring import metrics_app
from leaderboard.web.app_keys import VERIFIER
from tests.leaderboard.audit.steps import audit
from tests.leaderboard.rounds import addresses, finished, posted, standings
from tests.ledger.claims import eventually
from tests.support.ledger_time import age_sqlite

DAY_MS = 86_400_000
READY = {"status": "ready", "writable": True, "verifier": True}


async def metrics(site):
    async with TestClient(TestServer(metrics_app(site.app))) as client:
        return (await (await client.get("/metrics")).text()).splitlines()


async def stay_away(site, days):
    """Two rounds are accepted as the site goes down."""
    await posted(site, "early")
    bodies = [await finished(site, name, every_steps=steps) for name, steps in (("a", 11), ("b", 13))]
    await site.stop()
    for body in bodies:
        assert (await site.verifier.post("/v1/verify", body))["verdict"] == "accept"
    for _ in range(2):
        age_sqlite(site.folder / "ledger", days * DAY_MS // 2)
        await site.verifier.get("/readyz")
    await site.start()
    # Each stands for one process of the site.
    readers = [site.app[FEED], *(Feed(site.app[VERIFIER], site.database, [], site.clock) for _ in range(2))]
    await asyncio.gather(*(reader.read_to_the_end() for reader in readers))


async def test_a_site_that_is_down_for_longer_than_the_feed_is_kept_misses_nothing(site):
    await stay_away(site, days=6)
    await posted(site, "late", every_steps=17)
    assert sorted(await standings(site)) == sorted(addresses("early", "a", "b", "late"))
    assert await site.get("/readyz") == READY


async def test_past_the_bound_the_site_says_everywhere_what_it_missed(site, caplog):
    await stay_away(site, days=8)
    (error,) = (record.getMessage() for record in caplog.records if record.levelname == "ERROR")
    assert "at least 2" in error
    await site.restart()
    assert await site.get("/readyz") == READY | {"feed_gaps": 1, "missed_accepts": 2, "detail": error}
    assert {"leaderboard_feed_gaps 1.0", "leaderboard_missed_accepts 2.0"} <= set(await metrics(site))
    assert error in await audit(site.url, exit_code=2)

    site.clock.advance(RECENT_MS)
    assert "feed_gaps" not in await site.get("/readyz")
    assert error in await audit(site.url)


async def test_after_its_verifiers_folder_is_copied_back_every_new_accept_reaches_the_board(site):
    ledger, copy = site.folder / "ledger", site.folder / "copy"
    await site.stop_verifier()
    shutil.copytree(ledger, copy)
    await site.start_verifier()
    used = await finished(site, "a", every_steps=11)
    await site.verifier.post("/v1/verify", used)
    await site.app[FEED].read_to_the_end()
    await site.stop_verifier()
    shutil.copytree(copy, ledger, dirs_exist_ok=True)
    await site.start_verifier()

    assert (await site.verifier.post("/v1/verify", used))["reason"] == "ticket_void"
    await posted(site, "b", every_steps=13)
    assert sorted(await standings(site)) == sorted(addresses("a", "b"))
    ready = await site.get("/readyz")
    assert (ready["feed_gaps"], ready["missed_accepts"]) == (1, 0)
    assert "may have missed" in await audit(site.url)


async def test_a_feed_that_refuses_the_site_shows_in_the_metrics(site):
    assert "leaderboard_feed_failing 0.0" in await metrics(site)
    await site.restart(verifier_token="a-token-that-is-no-longer-good")
    await eventually(lambda: site.app[FEED].failing)
    assert "leaderboard_feed_failing 1.0" in await metrics(site)
