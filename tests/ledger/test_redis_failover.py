"""A master and a replica behind one name, as hosted Redis has them, and failovers made by hand."""

import pytest

from tests.ledger.claims import (
    accept,
    assert_away_in_time,
    entry_of,
    new_claim,
    retried,
    rival_of,
    whole_feed,
)
from tests.ledger.losses import assert_intact, assert_loss_is_noticed
from tests.support.proxy import Proxy
from tests.support.redis_servers import DURABLE, RedisServer, wait_until


class Pair:
    def __init__(self, started, **options):
        self.master = started(RedisServer(proxied=True, **options))
        self.replica = started(RedisServer(**options))
        self.replica.follow(self.master)
        self.name = started(Proxy(self.master.port))
        self.url = f"redis://127.0.0.1:{self.name.port}"

    def let_replica_catch_up(self):
        wait_until(lambda: self.replica.follows(self.master), "the replica to catch up")

    def stall_replication(self):
        self.master.proxy.go_silent()

    def fail_over(self):
        self.master.kill()
        self.replica.command("REPLICAOF", "NO", "ONE")
        self.name.target_port = self.replica.port


async def test_with_the_wait_a_failover_voids_nothing(started, opened, clock):
    pair = Pair(started)
    ledger = await opened(pair.url, redis_wait_replicas=1)
    async with assert_intact(ledger, clock):
        pair.fail_over()
        await assert_away_in_time(ledger.check())
        started(RedisServer()).follow(pair.replica)


async def test_without_the_wait_a_failover_voids_even_if_both_are_durable(started, opened, clock):
    pair = Pair(started, **DURABLE)
    earlier = await opened(pair.url)
    pair.let_replica_catch_up()
    pair.stall_replication()
    lost = await accept(earlier, clock)
    await earlier.close()
    pair.fail_over()
    ledger = await opened(pair.url)
    assert await retried(ledger.claim, rival_of(lost)) is None
    await accept(ledger, clock)


async def test_a_failover_is_not_taken_for_a_restart_once_the_former_id_is_forgotten(started, opened, clock):
    pair = Pair(started, **DURABLE, enable_debug_command="yes")
    ledger = await opened(pair.url)
    async with assert_loss_is_noticed(ledger, clock):
        pair.let_replica_catch_up()
        pair.fail_over()
        pair.replica.command("DEBUG", "CHANGE-REPL-ID")


async def test_a_durable_master_with_a_replica_restarts_with_nothing_void(started, opened, clock):
    pair = Pair(started, **DURABLE)
    ledger = await opened(pair.url, redis_wait_replicas=1)
    async with assert_intact(ledger, clock):
        pair.master.command("BGREWRITEAOF")
        wait_until(lambda: pair.master.info()["aof_last_rewrite_time_sec"] != "-1", "the rewrite")
        pair.master.restart()


async def test_one_worker_that_does_not_wait_spoils_the_failover_for_all(started, opened, clock):
    pair = Pair(started)
    ledger = await opened(pair.url, redis_wait_replicas=1)
    await (await opened(pair.url)).close()
    async with assert_loss_is_noticed(ledger, clock):
        pair.fail_over()
        started(RedisServer()).follow(pair.replica)


async def test_what_no_replica_holds_is_shown_to_nobody(started, opened, clock, no_heartbeat):
    pair = Pair(started)
    ledger, *others = [await opened(pair.url, redis_wait_replicas=1) for _ in range(4)]
    await accept(ledger, clock)
    claim = new_claim(clock)
    pair.stall_replication()
    await assert_away_in_time(ledger.claim(claim))
    assert pair.master.command("EXISTS", f"verifier:{{all}}:t:{claim.ticket_id}")
    await assert_away_in_time(
        others[0].claim(claim), others[1].find(claim.ticket_id), others[2].feed(None, 9)
    )

    pair.fail_over()
    started(RedisServer()).follow(pair.replica)
    rival = rival_of(claim)
    assert await retried(ledger.claim, rival) == entry_of(rival)
    assert claim.record not in await whole_feed(ledger)


async def test_a_master_that_lost_its_replica_writes_no_claim(started, opened, clock, no_heartbeat):
    pair = Pair(started)
    ledger = await opened(pair.url, redis_wait_replicas=1)
    pair.replica.command("REPLICAOF", "NO", "ONE")
    wait_until(lambda: pair.master.info()["connected_slaves"] == "0", "the master to notice")
    claim = new_claim(clock)
    await assert_away_in_time(ledger.claim(claim))
    assert not pair.master.command("EXISTS", f"verifier:{{all}}:t:{claim.ticket_id}")


@pytest.mark.parametrize("restarted", ["master", "replica"])
async def test_a_start_from_an_old_snapshot_is_not_taken_for_a_failover(restarted, started, opened, clock):
    pair = Pair(started)
    server = getattr(pair, restarted)
    earlier = await opened(pair.url, redis_wait_replicas=1)
    await accept(earlier, clock)
    server.save()
    lost = await accept(earlier, clock)
    await earlier.close()
    pair.master.kill()
    pair.replica.kill()
    server.start()
    started(RedisServer()).follow(server)
    ledger = await opened(server.url, redis_wait_replicas=1)
    assert await retried(ledger.claim, rival_of(lost)) is None


async def test_a_replica_that_followed_an_emptier_master_is_not_trusted(started, opened, clock):
    pair = Pair(started)
    earlier = await opened(pair.url, redis_wait_replicas=1)
    pair.master.save()
    lost = await accept(earlier, clock)
    await earlier.close()
    pair.master.restart()
    pair.replica.follow(pair.master)
    pair.fail_over()
    started(RedisServer()).follow(pair.replica)
    ledger = await opened(pair.url, redis_wait_replicas=1)
    assert await retried(ledger.claim, rival_of(lost)) is None


async def test_waiting_for_some_replicas_warns_and_a_laggards_promotion_is_noticed(
    started, opened, clock, caplog
):
    pair = Pair(started)
    quick = started(RedisServer())
    quick.command("REPLICAOF", "127.0.0.1", pair.master.port)  # not through the proxy
    wait_until(lambda: quick.follows(pair.master), "the second replica")
    ledger = await opened(pair.url, redis_wait_replicas=1)
    assert "Set --redis-wait 2" in caplog.text
    pair.let_replica_catch_up()
    pair.stall_replication()
    lost = await accept(ledger, clock)
    pair.fail_over()
    quick.follow(pair.replica)
    assert await retried(ledger.claim, rival_of(lost)) is None


async def test_a_name_is_looked_up_again_when_its_master_becomes_a_replica(started, opened, clock):
    pair = Pair(started)
    ledger = await opened(pair.url, redis_wait_replicas=1)
    async with assert_intact(ledger, clock):
        pair.replica.command("REPLICAOF", "NO", "ONE")
        pair.master.follow(pair.replica)
        pair.name.target_port = pair.replica.port
