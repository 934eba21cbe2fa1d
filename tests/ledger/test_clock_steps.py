"""No ticket counts twice, and nothing recent is trimmed, whatever a clock does."""

import asyncio
from functools import partial

import pytest
from msgspec.structs import replace

from tests.ledger.claims import (
    HOUR_MS,
    accept,
    entry_of,
    eventually,
    move,
    new_claim,
    played,
    retried,
    rival_of,
    whole_feed,
)
from tests.ledger.losses import assert_intact
from tests.support.processes import SharedClock
from tests.support.redis_servers import DURABLE, RedisServer
from verifier.ledger import Played

STEPS = pytest.mark.parametrize("step_ms", [25 * HOUR_MS, -25 * HOUR_MS], ids=["forward", "back"])


@STEPS
@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
async def test_a_step_of_the_verifiers_clock_costs_nothing(step_ms, restart, worker, clock):
    ledger = await worker()
    before = await accept(ledger, clock)
    async with assert_intact(ledger, clock):
        clock.advance(step_ms)
        stepped = await worker() if restart else ledger
        await stepped.check()
        during = new_claim(clock, stepped)
        await stepped.check()
        clock.advance(-step_ms)
    assert await ledger.claim(during) == entry_of(during)
    assert before.record in await whole_feed(ledger)


@STEPS
@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
async def test_a_step_of_redis_own_clock_costs_nothing(
    step_ms, restart, started, opened, clock, tmp_path, caplog
):
    redis_clock = SharedClock(tmp_path / "clock")
    redis = started(RedisServer(clock=redis_clock, **DURABLE))
    ledger = await opened(redis.url, keep_feed_s=600)
    before = await accept(ledger, clock)
    async with assert_intact(ledger, clock):
        redis_clock.advance(step_ms)
        if restart:
            redis.restart()
        await retried(ledger.check)
        assert await ledger.find(before.ticket_id)
        redis_clock.advance(-step_ms)
    assert before.record in await whole_feed(ledger)
    assert f"Redis at {redis.address} stepped {'forward' if step_ms > 0 else 'back'} by 1 day" in caplog.text


@pytest.mark.parametrize("stamped", [True, False], ids=["stamped", "unstamped"])
async def test_a_forgotten_ticket_is_void_though_the_clock_calls_it_fresh(stamped, ledger, clock, age):
    used, moved = (new_claim(clock, ledger if stamped else None) for _ in range(2))
    await ledger.claim(used)
    await ledger.take(move(moved, "", "a"))
    await age(ledger, HOUR_MS - 60_000)
    assert await ledger.claim(rival_of(used)) == entry_of(used)
    assert await played(ledger, moved) == Played(1, "a", closed=False)
    await age(ledger, 61_000)
    assert await ledger.find(used.ticket_id) is None
    assert await ledger.claim(rival_of(used)) is None
    assert await ledger.take(move(moved, "", "b")) is None
    await accept(ledger, clock)


async def test_a_long_game_is_kept_and_holds_up_no_other(ledger, clock, age, set_up):
    long = new_claim(clock, ledger)
    long = replace(long, remember_until_ms=long.issued_at_ms + 170 * HOUR_MS)
    short = [new_claim(clock, ledger) for _ in range(100)]
    await asyncio.gather(
        *map(ledger.claim, [long, *short]), ledger.take(move(new_claim(clock, ledger), "", "a"))
    )
    await age(ledger, 2 * HOUR_MS)
    assert not any(await asyncio.gather(*(ledger.find(claim.ticket_id) for claim in short)))
    assert await ledger.claim(rival_of(long)) == entry_of(long)
    await age(ledger, 170 * HOUR_MS)
    assert [key for master in set_up[1] for key in master.command("KEYS", "*:t:*")] == []


@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
async def test_new_rounds_count_once_a_fast_first_clock_is_put_right(restart, worker, clock, age, caplog):
    clock.advance(25 * HOUR_MS)
    ledger = await worker()
    early = await accept(ledger, clock)
    await age(ledger, 2 * HOUR_MS)
    if restart:
        await ledger.close()
    clock.advance(-25 * HOUR_MS)
    ledger = await worker() if restart else ledger
    await accept(ledger, clock)
    assert await ledger.claim(rival_of(early)) is None
    assert "1 day, 1:00:00 ahead" in caplog.text
    assert ("this verifier stepped back by 1 day" in caplog.text) != restart


@STEPS
@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
async def test_a_ticket_from_before_a_loss_is_void_whatever_the_clocks_said(
    step_ms, restart, worker, clock, lose_everything
):
    ledger = await worker()
    used = await accept(ledger, clock)
    if restart:
        await ledger.close()
    clock.advance(step_ms)
    if not restart:
        await ledger.check()
    lose_everything()
    ledger = await worker() if restart else ledger
    for step_back_ms in (0, step_ms):
        clock.advance(-step_back_ms)
        assert await retried(ledger.claim, rival_of(used)) is None
        await accept(ledger, clock)


async def test_a_ticket_from_a_verifier_that_is_ahead_does_not_outlive_a_loss(ledger, clock, lose_everything):
    ahead = new_claim(clock, ledger)
    ahead = replace(ahead, issued_at_ms=clock() + HOUR_MS, remember_until_ms=clock() + 2 * HOUR_MS)
    assert await ledger.claim(ahead) == entry_of(ahead)
    await asyncio.sleep(0.25)  # the shortest of games
    lose_everything()
    assert await retried(ledger.claim, rival_of(ahead)) is None


async def test_a_worker_that_has_not_heard_of_a_loss_issues_tickets_that_count(
    no_heartbeat, worker, clock, lose_everything
):
    first, second = await worker(), await worker()
    lose_everything()
    await first.check()
    await asyncio.sleep(0.25)  # two workers' readings of the timeline differ by a round trip
    claim = new_claim(clock, second)
    assert claim.stamp[:12] != first.stamp(claim.ticket_id)[:12]
    assert await first.claim(claim) == entry_of(claim)


async def test_the_longer_retention_wins_and_both_verifiers_say_so(worker, clock, age, caplog):
    longer = await worker(keep_feed_s=3000)
    claim = await accept(longer, clock)
    shorter = await worker(keep_feed_s=1)
    said = "has --keep-feed {}, and another on the same ledger has {}.".format
    await eventually(lambda: said(1, 3000) in caplog.text and said(3000, 1) in caplog.text)
    await longer.check()
    await longer.close()
    await shorter.check()
    await age(shorter, 2_000_000)
    assert await whole_feed(shorter) == [claim.record]
    await age(shorter, 1_001_000)
    assert await whole_feed(shorter) == []


async def test_a_restart_with_a_shorter_retention_takes_effect_with_no_warning(worker, clock, age, caplog):
    worker = partial(worker, keep_feed_s=3000)
    earlier = await worker()
    await accept(earlier, clock)
    await earlier.close()
    later = await worker(keep_feed_s=1)
    await age(later, 4000)
    assert await whole_feed(later) == []
    assert "--keep-feed" not in caplog.text
