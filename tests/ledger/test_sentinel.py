import asyncio

import pytest

from tests.ledger.claims import accept, assert_away_in_time, entry_of, new_claim, retried, rival_of
from tests.ledger.losses import assert_intact
from tests.support.redis_servers import SentinelSet
from verifier.ledger import LedgerUnfit

NEVER_MS = 60_000


async def test_with_the_wait_the_death_of_the_master_voids_nothing(started, opened, clock):
    group = started(SentinelSet(sentinels=1))
    ledger = await opened(group.url, redis_wait_replicas=1)
    async with assert_intact(ledger, clock):
        old = group.master
        old.kill()
        await asyncio.to_thread(group.wait_for_successor, old)
        old.start()
        old.follow(group.master)


async def test_with_the_wait_a_deposed_master_accepts_nothing(started, opened, clock):
    group = started(SentinelSet(sentinels=1, down_after_ms=NEVER_MS))
    ledger = await opened(group.url, redis_wait_replicas=1)
    async with assert_intact(ledger, clock):
        group.fail_over()
        await assert_away_in_time(ledger.claim(new_claim(clock)))
        await asyncio.to_thread(group.settle)
        await retried(ledger.check)


@pytest.mark.parametrize("later_ms", [0, 1])
async def test_without_the_wait_a_deposed_master_is_left_before_it_can_accept_twice(
    later_ms, started, opened, clock, no_heartbeat
):
    group = started(SentinelSet(sentinels=1, down_after_ms=NEVER_MS))
    before = new_claim(clock)
    on_old, old = await opened(group.url), group.master
    clock.advance(later_ms)
    group.fail_over()
    on_new = await opened(group.url)
    after = await accept(on_new, clock)
    assert old.info()["role"] == "master"

    assert await on_new.claim(before) is None
    assert await retried(on_old.claim, rival_of(after)) == entry_of(after)


async def test_the_sentinel_with_the_latest_news_is_believed(started, opened, clock):
    group = started(SentinelSet(sentinels=1, down_after_ms=NEVER_MS))
    unaware = started(SentinelSet(sentinels=1, down_after_ms=NEVER_MS))
    group.fail_over()
    addresses = f"{unaware.sentinels[0].address},{group.sentinels[0].address}"
    claim = await accept(await opened(f"redis+sentinel://{addresses}/{group.NAME}"), clock)
    assert group.master.command("EXISTS", f"verifier:{{all}}:t:{claim.ticket_id}")


async def test_one_sentinel_is_enough_and_with_the_wait_none_is_needed_for_long(started, opened, clock):
    group = started(SentinelSet(down_after_ms=NEVER_MS))
    group.sentinels[0].kill()
    group.sentinels[1].freeze()
    waiting, hasty = await opened(group.url, redis_wait_replicas=1), await opened(group.url)
    await accept(waiting, clock)
    await accept(hasty, clock)
    group.sentinels[2].kill()
    await accept(waiting, clock)
    await assert_away_in_time(hasty.claim(new_claim(clock)), hasty.check())


@pytest.mark.parametrize(
    ("sentinel_password", "query"), [(None, ""), ("for-redis", ""), ("its+own", "?sentinel_password=its+own")]
)
async def test_sentinels_may_have_no_password_the_same_or_their_own(
    sentinel_password, query, started, opened, clock
):
    group = started(SentinelSet(sentinels=1, password="for-redis", sentinel_password=sentinel_password))
    await accept(await opened(f"{group.url}/3{query}", redis_password="for-redis"), clock)
    assert "db3" in group.master.info()


async def test_a_wrong_name_or_scheme_is_refused(started, opened):
    group = started(SentinelSet(sentinels=1))
    with pytest.raises(LedgerUnfit, match="knows no master"):
        await opened(group.url + "x")
    with pytest.raises(LedgerUnfit, match=r"with redis\+sentinel://"):
        await opened(group.sentinels[0].url)
    with pytest.raises(LedgerUnfit, match="with redis://"):
        await opened(f"redis+sentinel://{group.master.address}/{group.NAME}")
