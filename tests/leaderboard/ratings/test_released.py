"""Ladders, tournaments and a log that a8d5dea wrote, with openskill 6.1.3.

In Beads, "idle" lost to "waiting" with no move made. "a" beat "b" five times, and a sixth time in a player's
tournament, and won a second such tournament by walkover. In duels, "b" never flipped, and lost once and drew
once against "a". An operator's knockout has just called "a" and "b".
"""

import asyncio
import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from leaderboard.ratings.rebuild import outdated
from leaderboard.runtime.outages import Outages
from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.audit.steps import audit, review
from tests.leaderboard.competitions.tournaments.cup import Cup, address
from tests.leaderboard.live.players import PATIENCE_S, Game
from tests.leaderboard.site import Site

STORED = Path(__file__).parents[2] / "stored"
STOPPED_AT_MS = 1_800_000_517_503

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stalls_are_no_outage")]


@pytest.fixture
async def site(request, tmp_path, clock, database_kind, database_url, monkeypatch):
    monkeypatch.setattr("leaderboard.ratings.rebuild.STALLED_S", 0.2)
    dump = gzip.decompress((STORED / f"ladders_a8d5dea.{database_kind}.sql.gz").read_bytes()).decode()
    if database_url:
        request.getfixturevalue("postgres").execute(dump, database_url)
    else:
        (tmp_path / "boards").mkdir()
        with closing(sqlite3.connect(tmp_path / "boards" / FILE_NAME)) as db:
            db.executescript(dump)
    clock.now_ms = STOPPED_AT_MS + 1000
    # No process runs on the machine that wrote it, so there is no use in waiting for one.
    monkeypatch.setattr(Outages, "_take_the_time_from_a_peer", lambda *_: asyncio.sleep(0))
    async with Site(tmp_path, clock, database=database_url) as running:
        yield running


async def ratings(site, slug):
    return [row["rating"] for row in (await site.get(f"/api/{slug}/ladder"))["rows"]]


async def is_rated(site, game):
    return (await site.get(f"/api/beads/results/{game.amber.state['ticket']['id']}"))["rated"]


async def test_what_the_release_counted_stands_new_matches_get_the_new_rule_and_the_audit_passes(site):
    async with asyncio.timeout(PATIENCE_S):
        while await site.database.read(outdated):
            await asyncio.sleep(0.05)
    assert await ratings(site, "noku-duel") == [1146, 976], "the release had 1248 and 1078"
    site.command("rebuild-ladder")
    assert await ratings(site, "beads") == [1517, 1138, 927, 767]

    [running] = (await site.get("/api/tournaments/open"))["tournaments"]
    cup = Cup(site, running["id"])
    for name in "ab":
        await cup.signed_in(name)
    assert await is_rated(site, await cup.win("a"))
    assert not await is_rated(site, await (await Cup.start(site, "ab")).win("a"))
    unplayed = await Game.start(site, "idle", "waiting")
    unplayed.set_clock(181_000)
    await unplayed.sign(0, 1)
    await unplayed.amber.until(status="verified")
    assert not await is_rated(site, unplayed)

    # A review has the honours worked out again.
    for action in ("hide", "restore"):
        await review(site, action, address("a"))
    await cup.wait()
    assert await cup.medals("a") == [3, 0, 0]
    await audit(site.url)
