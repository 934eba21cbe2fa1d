"""The matches, passes and invitations that the first release stored go on where it left them."""

import pytest

from leaderboard.live.step import SECOND_SIGNATURE_WAIT_MS
from tests.leaderboard.live.players import Game, a_tick, pass_for, wait_in_lobby
from tests.leaderboard.site import leaderboard
from tests.leaderboard.stored_site import StoredSite
from tests.support.games import WIPE_OUT
from tests.support.wallets import Wallet

pytestmark = pytest.mark.slow

UPGRADE_MS = 200_000
"""Longer than a player may think."""


@pytest.fixture
async def site(tmp_path, clock, database_url):
    stored = StoredSite("site-0.1", tmp_path, clock, database=database_url)
    if database_url:
        leaderboard("copy", "--data", stored.settings.data, "--to", database_url)
    clock.advance(UPGRADE_MS)
    async with stored:
        await a_tick(stored)
        yield stored


async def resumed(site, name):
    match = site.facts["matches"][name]
    game = Game(site, [Wallet(f"{name} amber"), Wallet(f"{name} slate")], match["passes"], match["id"])
    await game.rejoin()
    return game


async def test_links_answer_as_before(site):
    for name, match in site.facts["matches"].items():
        state = (await resumed(site, name)).amber.state
        kept = match["state"].keys() - {"present", "watchers"}
        assert {field: state[field] for field in kept} == {field: match["state"][field] for field in kept}


async def test_matches_under_way_and_an_invitation_go_on_to_their_end(site):
    playing, signing = [await resumed(site, name) for name in ("playing", "signing")]
    await playing.amber.send("move", index=4, path=WIPE_OUT[4][1:])
    assert (await playing.amber.next("state"))["moves"] == WIPE_OUT[:5]
    playing.started_at = site.clock() - WIPE_OUT[4][0]
    await playing.play(WIPE_OUT, first=5)
    await playing.sign(0, 1)
    site.clock.advance(SECOND_SIGNATURE_WAIT_MS)
    for game in (playing, signing):
        await game.amber.until(status="verified", moves=WIPE_OUT)
    assert (await site.get("/api/beads/ladder"))["total"] == 4 + 6

    link = site.facts["invitation"]["id"]
    assert await site.get(f"/api/beads/invitations/{link}") == site.facts["invitation"]
    pair = [
        await wait_in_lobby(site, await pass_for(site, Wallet(name)), link) for name in ("inviter", "friend")
    ]
    found = await pair[0].next("found")
    assert (await site.get(f"/api/beads/invitations/{link}"))["match_id"] == found["match_id"]
