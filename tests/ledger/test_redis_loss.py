"""When one Redis may have lost writes, older tickets are void and newer ones count."""

import asyncio
import json
import shutil

import pytest

from tests.ledger.claims import (
    accept,
    end_of_feed,
    entry_of,
    eventually,
    move,
    new_claim,
    retried,
    rival_of,
    whole_feed,
)
from tests.ledger.losses import assert_intact, assert_loss_is_noticed
from tests.support.redis_servers import DURABLE, RedisServer
from verifier.ledger import CursorGone

NO_CONFIG = 'rename-command CONFIG ""'


async def test_a_flush_is_noticed_by_the_very_next_claim(redis, opened, clock, no_heartbeat):
    ledger = await opened(redis.url)
    used = await accept(ledger, clock)
    redis.command("FLUSHALL")
    assert await ledger.claim(rival_of(used)) is None


async def test_a_flush_is_noticed_while_idle(redis, opened, clock, caplog):
    ledger = await opened(redis.url)
    assert "lost writes" not in caplog.text
    redis.command("FLUSHALL")
    await eventually(lambda: "Redis was emptied" in caplog.text)
    claim = new_claim(clock)
    clock.advance(45_000)
    assert await ledger.claim(claim) == entry_of(claim)


async def test_a_loss_that_was_stored_without_ending_the_timeline_voids_stamped_tickets_too(
    redis, opened, clock, no_heartbeat
):
    """That is how 0.1 stored one, since it knew of no timeline."""
    key = "verifier:{all}:history"
    async with assert_loss_is_noticed(await opened(redis.url), clock):
        history = json.loads(redis.command("GET", key))
        history["timeline"]["era"] = "0" * 12
        redis.command("SET", key, json.dumps(history))


async def test_a_loss_voids_once_however_many_workers_notice_it(redis, opened, clock):
    first, second = await opened(redis.url), await opened(redis.url)
    await accept(second, clock)
    redis.command("FLUSHALL")
    await first.check()
    cursor, claim = await end_of_feed(first), new_claim(clock)
    assert await second.claim(claim) == entry_of(claim)
    assert await whole_feed(second, cursor) == [claim.record]


@pytest.mark.parametrize(
    ("lines", "options", "stated"),
    [
        ([], {}, False),
        ([], {"appendonly": "yes", "appendfsync": "everysec"}, False),
        ([], {**DURABLE, "no_appendfsync_on_rewrite": "yes"}, False),
        ([], {"appendonly": "yes", "appendfsync": "everysec"}, True),
        ([NO_CONFIG], DURABLE, False),
        ([NO_CONFIG], {}, True),
    ],
    ids=["no disk", "each second", "not in rewrites", "wrongly stated", "will not say", "stated but no AOF"],
)
async def test_a_restart_voids_unless_every_write_was_on_disk(lines, options, stated, started, opened, clock):
    redis = started(RedisServer(*lines, **options))
    ledger = await opened(redis.url, redis_durable=stated)
    async with assert_loss_is_noticed(ledger, clock):
        redis.restart()


@pytest.mark.parametrize(("lines", "stated"), [([], False), ([NO_CONFIG], True)], ids=["seen", "stated"])
async def test_a_restart_with_every_write_on_disk_voids_nothing(
    lines, stated, started, opened, clock, caplog
):
    redis = started(RedisServer(*lines, **DURABLE))
    ledger = await opened(redis.url, redis_durable=stated)
    async with assert_intact(ledger, clock):
        for _ in range(3):
            redis.restart()
            await retried(ledger.check)
    assert "on disk" not in caplog.text


async def test_a_redis_is_not_judged_while_it_loads_its_files(started, opened, clock, caplog):
    redis = started(RedisServer(**DURABLE, key_load_delay=100))
    ledger = await opened(redis.url)
    await asyncio.gather(*(retried(ledger.claim, new_claim(clock)) for _ in range(2000)))
    waiting = new_claim(clock)
    redis.kill()
    _, entry = await asyncio.gather(asyncio.to_thread(redis.start), retried(ledger.claim, waiting))
    assert entry == entry_of(waiting)
    assert "persistence" not in caplog.text


async def test_durability_counts_only_if_it_held_before_the_restart_too(started, opened, clock, caplog):
    redis = started(RedisServer(**DURABLE))
    ledger = await opened(redis.url)
    redis.command("CONFIG", "SET", "appendfsync", "everysec")
    await eventually(lambda: "Set appendfsync always" in caplog.text)
    async with assert_loss_is_noticed(ledger, clock):
        redis.restart()


async def test_an_old_snapshot_is_noticed_by_a_worker_that_never_saw_better(redis, opened, clock):
    earlier = await opened(redis.url)
    kept = await accept(earlier, clock)
    cursor = await end_of_feed(earlier)
    redis.save()
    lost = await accept(earlier, clock)
    await earlier.close()
    redis.restart()

    ledger = await opened(redis.url)
    assert await ledger.claim(rival_of(lost)) is None
    assert await ledger.claim(rival_of(kept)) == entry_of(kept)
    fresh = await accept(ledger, clock)
    with pytest.raises(CursorGone):
        await ledger.feed(cursor, 10)
    assert await whole_feed(ledger) == [kept.record, fresh.record]


@pytest.mark.parametrize("restarts_since", [0, 1])
async def test_an_old_backup_of_a_durable_redis_is_noticed(restarts_since, started, opened, clock, tmp_path):
    redis = started(RedisServer(**DURABLE))
    ledger = await opened(redis.url)
    shutil.copytree(redis.folder / "appendonlydir", tmp_path / "backup")
    for _ in range(restarts_since):
        redis.restart()
    lost = await accept(ledger, clock)
    redis.kill()
    shutil.copytree(tmp_path / "backup", redis.folder / "appendonlydir", dirs_exist_ok=True)
    redis.start()
    assert await retried(ledger.claim, rival_of(lost)) is None
    await accept(ledger, clock)


async def test_an_eviction_between_two_beats_is_noticed(redis, opened, clock):
    ledger = await opened(redis.url)
    used = await accept(ledger, clock)
    redis.command("CONFIG", "SET", "maxmemory-policy", "allkeys-random", "maxmemory", 1)
    redis.command("CONFIG", "SET", "maxmemory-policy", "noeviction", "maxmemory", 0)
    assert redis.info()["evicted_keys"] != "0"
    assert await retried(ledger.claim, rival_of(used)) is None
    await accept(ledger, clock)


@pytest.mark.parametrize("feed_is_empty", [False, True])
async def test_deleting_the_history_declares_a_loss(feed_is_empty, redis, opened, clock):
    ledger = await opened(redis.url)
    async with assert_loss_is_noticed(ledger, clock):
        if feed_is_empty:
            redis.command("XADD", "verifier:{all}:feed", "MAXLEN", 0, f"{clock() + 5000}-9", "r", "")
        redis.command("DEL", "verifier:{all}:history")


async def test_an_old_backup_that_lacks_a_move_alone_is_noticed(started, opened, clock, tmp_path):
    redis = started(RedisServer(**DURABLE))
    ledger = await opened(redis.url)
    game = new_claim(clock, ledger)
    shutil.copytree(redis.folder / "appendonlydir", tmp_path / "backup")
    await ledger.take(move(game, "", "a"))
    redis.kill()
    shutil.copytree(tmp_path / "backup", redis.folder / "appendonlydir", dirs_exist_ok=True)
    redis.start()
    assert await retried(ledger.take, move(game, "", "b")) is None


async def test_a_deleted_feed_is_not_skipped_in_silence(redis, opened, clock):
    ledger = await opened(redis.url)
    cursor = await end_of_feed(ledger)
    await accept(ledger, clock)
    redis.command("DEL", "verifier:{all}:feed")
    await accept(ledger, clock)
    with pytest.raises(CursorGone):
        await ledger.feed(cursor, 1)


async def test_attaching_the_first_replica_voids_nothing(redis, started, opened, clock):
    ledger = await opened(redis.url)
    before = redis.info()["master_replid"]
    async with assert_intact(ledger, clock):
        await asyncio.to_thread(started(RedisServer()).follow, redis)
    assert redis.info()["master_replid"] != before
