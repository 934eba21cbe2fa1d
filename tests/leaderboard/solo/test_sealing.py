"""A round counts for the moves that were made in time, whatever happens to the site meanwhile."""

import pytest

from leaderboard import app
from leaderboard.solo import rounds
from leaderboard.solo.host import SEALER
from leaderboard.solo.sealing import LAST_REPORT_WAIT_MS
from leaderboard.solo.timing import COUNTDOWN_MS, NETWORK_ALLOWANCE_MS
from leaderboard.web.app_keys import OUTAGES
from tests.leaderboard.full_disk import full_disk
from tests.leaderboard.rounds import ROOM_SETUP, ROUND_MS, finished, signed, start
from tests.support.games import noku_round

MOVES = noku_round(ROOM_SETUP)[0]
MINUTES_MS = 300_000


def first(seconds):
    return [move for move in MOVES if move[0] < 10 * seconds]


async def report(site, issued, moves, status=200):
    await site.post("/api/noku/reports", ticket=issued["ticket"], moves=moves, status=status)


async def go_quiet_after(site, *reports):
    """Start a round, report these logs, and come back minutes after its end."""
    issued = await start(site, "amber")
    site.clock.advance(ROUND_MS)
    for moves in reports:
        await report(site, issued, moves)
    site.clock.advance(LAST_REPORT_WAIT_MS)
    await site.app[SEALER].seal_those_due()
    site.clock.advance(MINUTES_MS)
    return issued


async def play(site, *, for_s, as_far_as_s):
    issued = await start(site, "amber")
    site.clock.advance(COUNTDOWN_MS + for_s * 1000)
    await report(site, issued, first(as_far_as_s))
    await site.app[OUTAGES].beat()
    return issued


async def go_down(site, for_ms):
    await site.stop()
    site.clock.advance(for_ms)
    await site.start()


async def seal(site, issued, moves):
    return await site.post("/api/noku/seals", ticket=issued["ticket"], moves=moves)


async def post(site, issued, moves, seal):
    answer = await site.post("/api/noku/scores", **signed(issued, "amber", moves, seal))
    return answer.get("reason", "accept")


async def accepted_moves(site, issued, moves=MOVES):
    """Post as the page does: the whole log, or else the host's fallback."""
    seals = await seal(site, issued, moves)
    if await post(site, issued, moves, seals["seal"]) == "accept":
        return moves
    assert await post(site, issued, **seals["fallback"]) == "accept"
    return seals["fallback"]["moves"]


async def test_a_player_may_take_minutes_to_sign(site):
    body = await finished(site, "amber")
    site.clock.advance(MINUTES_MS)
    assert (await site.post("/api/noku/scores", **body))["verdict"] == "accept"


@pytest.mark.parametrize(("late_ms", "counted"), [(0, MOVES), (1, [])])
async def test_the_window_covers_the_countdown_and_a_slow_network(site, late_ms, counted):
    issued = await start(site, "amber")
    site.clock.advance(ROUND_MS + NETWORK_ALLOWANCE_MS + late_ms)
    assert await accepted_moves(site, issued) == counted


@pytest.mark.parametrize("token", ["the verifier has a token", None])
async def test_a_phone_that_slept_through_the_end_and_a_restart_still_posts(site, token):
    await site.stop_verifier()
    await site.start_verifier(token=token and site.verifier.token)
    await site.restart()
    issued = await go_quiet_after(site, MOVES, MOVES[:-1])
    await site.restart()
    assert await accepted_moves(site, issued) == MOVES


async def test_a_database_that_stalls_over_the_ticket_takes_none_of_the_allowance(site, monkeypatch):
    def stalling(*arguments, **keywords):
        site.clock.advance(9000)
        return add(*arguments, **keywords)

    add = rounds.add
    monkeypatch.setattr(rounds, "add", stalling)
    issued = await start(site, "amber")
    site.clock.advance(ROUND_MS + NETWORK_ALLOWANCE_MS)
    assert await accepted_moves(site, issued) == MOVES


async def test_slow_motion_counts_only_for_the_flips_made_in_time(site):
    issued = await go_quiet_after(site, MOVES[:20])
    await report(site, issued, MOVES)
    fallback = (await seal(site, issued, MOVES))["fallback"]
    assert await post(site, issued, MOVES, fallback["seal"]) == "seal_invalid"
    assert await accepted_moves(site, issued) == MOVES[:20]


async def test_a_round_counts_whole_when_the_host_is_down_as_it_ends(site):
    issued = await play(site, for_s=30, as_far_as_s=30)
    await go_down(site, MINUTES_MS)
    site.clock.advance(NETWORK_ALLOWANCE_MS)
    await report(site, issued, MOVES)
    site.clock.advance(60_000)
    assert await accepted_moves(site, issued) == MOVES


async def test_a_round_counts_whole_when_the_verifier_is_down_as_it_ends(site, monkeypatch):
    monkeypatch.setattr(app, "VERIFIER_RETRY_S", 0)
    await site.restart()
    issued = await start(site, "amber")
    await site.stop_verifier()
    site.clock.advance(ROUND_MS)
    await site.post("/api/noku/seals", ticket=issued["ticket"], moves=MOVES, status=503)
    site.clock.advance(MINUTES_MS)
    await site.start_verifier()
    assert await accepted_moves(site, issued) == MOVES


async def test_a_report_that_met_a_full_disk_counts_though_the_phone_then_slept(site):
    issued = await play(site, for_s=30, as_far_as_s=30)
    with full_disk(site):
        site.clock.advance(15_000)
        await report(site, issued, MOVES, status=503)
        site.clock.advance(60_000)
    await site.app[SEALER].seal_those_due()
    await site.restart()
    site.clock.advance(MINUTES_MS)
    assert await accepted_moves(site, issued) == MOVES


async def test_an_outage_does_not_excuse_slow_motion_before_it(site):
    issued = await play(site, for_s=40, as_far_as_s=20)
    await go_down(site, 60_000)
    assert await accepted_moves(site, issued) == first(20)


async def test_an_outage_does_not_excuse_slow_motion_after_it(site):
    issued = await play(site, for_s=5, as_far_as_s=5)
    await go_down(site, 20_000)
    site.clock.advance(20_000 + NETWORK_ALLOWANCE_MS + 1)
    assert await accepted_moves(site, issued) == first(5)


async def test_no_flip_can_be_taken_back_in_an_outage(site):
    issued = await play(site, for_s=30, as_far_as_s=30)
    await go_down(site, 60_000)
    other = noku_round(ROOM_SETUP, 6)[0]
    assert await accepted_moves(site, issued, other) == first(30)


async def test_a_429_excuses_nothing(site):
    await site.restart(wallet_rate_limit=1)
    issued = await play(site, for_s=30, as_far_as_s=30)
    await seal(site, issued, first(30))
    await site.post("/api/noku/seals", ticket=issued["ticket"], moves=MOVES, status=429)
    site.clock.advance(60_000)
    assert (await seal(site, issued, MOVES))["fallback"]["moves"] == first(30)


@pytest.mark.parametrize("step_ms", [240_000, -240_000])
async def test_a_step_of_the_wall_clock_loses_no_round(site, step_ms):
    issued = await play(site, for_s=30, as_far_as_s=30)
    site.steady.step_wall(step_ms)
    site.clock.advance(15_000)
    seals = await seal(site, issued, MOVES)
    site.clock.advance(max(-step_ms, 0))  # The verifier takes no round before its end.
    assert await post(site, issued, MOVES, seals["seal"]) == "accept"


@pytest.mark.databases("postgres")
async def test_a_round_may_go_from_one_process_to_another(site):
    twin = await site.twin()
    issued = await play(site, for_s=30, as_far_as_s=30)
    site.clock.advance(15_000)
    await report(twin, issued, MOVES)
    site.clock.advance(MINUTES_MS)
    await twin.stop()
    assert await accepted_moves(site, issued) == MOVES


async def test_a_round_is_forgotten_once_its_ticket_has_expired(site):
    issued = await start(site, "amber")
    for passing_ms, kept in ((issued["expires_at"] - issued["issued_at"], True), (1, False)):
        site.clock.advance(passing_ms)
        await site.app[SEALER].forget_those_expired()
        assert bool(await site.post("/api/noku/reports", ticket=issued["ticket"], moves=[])) == kept
