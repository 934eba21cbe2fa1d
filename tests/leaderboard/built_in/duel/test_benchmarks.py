import asyncio

import psutil
import pytest

from benchmarks import duels, slow_duel
from benchmarks.rig.duel_player import play_duel
from benchmarks.rig.live_load import Hosts, play_at_once
from tests.leaderboard.built_in.duel.duelists import SLUG
from tests.leaderboard.live.players import PATIENCE_S


@pytest.mark.slow
@pytest.mark.databases("sqlite")
@pytest.mark.usefixtures("stalls_are_no_outage")
async def test_simulated_players_get_their_duel_verified_and_a_slow_flip_misses_the_target(site):
    async def until_listed(flips):
        async with asyncio.timeout(PATIENCE_S):
            while [each["moves"] for each in (await site.get(f"/api/{SLUG}/matches"))["matches"]] != [flips]:
                await asyncio.sleep(0.05)

    playing = asyncio.create_task(play_at_once(Hosts([site.url], [psutil.Process()], []), 1, play_duel, 0))
    await until_listed(0)
    site.clock.advance(3_000)
    await until_listed(2)  # The clock stands still, so both cooldowns last.
    site.clock.advance(45_200)
    load = await asyncio.wait_for(playing, PATIENCE_S)
    assert (duels.row(load, load)[:3], len(load.delays_ms)) == (["1", "1", "0"], 2)

    for delay_ms, met in ((99, True), (101, False)):
        load.played[0].delays_ms = [delay_ms] * 2
        assert duels.meets_the_target(load) == met


def test_the_fates_of_a_pages_flips_are_told_from_the_log():
    sent = [{"index": index, "path": [step, 12]} for index, step in [(0, 3), (1, 9), (1, 11), (2, 20)]]
    assert slow_duel.fates(sent, [[3, 0, 12], [11, 0, 12], [21, 0, 12]]) == [2, 1, 1]
