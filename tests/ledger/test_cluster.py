import asyncio

import pytest

from tests.ledger.claims import (
    accept,
    assert_away_in_time,
    end_of_feed,
    entry_of,
    new_claim,
    retried,
    rival_of,
    whole_feed,
)
from tests.support.redis_servers import DURABLE, RedisCluster, wait_until
from verifier.ledger import CursorGone, LedgerAway, LedgerUnfit
from verifier.ledger.redis.ledger import CLUSTER_PARTS, part_number


@pytest.fixture(scope="module")
def shared_cluster():
    with RedisCluster(**DURABLE, cluster_node_timeout=60_000) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    for server in shared_cluster.servers:
        server.command("FLUSHALL")
    return shared_cluster


async def claim_all(ledger, claims):
    return await asyncio.gather(*(retried(ledger.claim, claim) for claim in claims))


def part_of(claim):
    return part_number(claim.ticket_id, CLUSTER_PARTS)


def tickets_on(server):
    return len(server.command("KEYS", "verifier:*:t:*"))


async def test_one_seed_is_enough_and_tickets_spread_over_the_shards(cluster, opened, clock):
    ledger = await opened(f"redis+cluster://{cluster.servers[1].address}")
    await claim_all(ledger, [new_claim(clock) for _ in range(900)])
    assert all(200 < tickets_on(server) < 400 for server in cluster.servers)


def test_the_note_of_a_slow_round_is_in_the_part_that_stamped_its_ticket(clock):
    claims = [new_claim(clock) for _ in range(20)]
    assert [part_number(f"{each.ticket_id}:posted", CLUSTER_PARTS) for each in claims] == list(
        map(part_of, claims)
    )


async def test_a_frozen_shard_holds_up_its_own_tickets_alone(cluster, opened, clock):
    ledger = await opened(cluster.url)
    claims = [new_claim(clock) for _ in range(90)]
    cluster.servers[0].freeze()
    try:
        results = await asyncio.gather(*map(ledger.claim, claims), return_exceptions=True)
        await assert_away_in_time(ledger.check(), ledger.feed(None, 10))
    finally:
        cluster.servers[0].thaw()
    assert await claim_all(ledger, claims) == [entry_of(claim) for claim in claims]
    assert sum(isinstance(result, LedgerAway) for result in results) == tickets_on(cluster.servers[0])


async def test_a_flushed_shard_voids_its_own_tickets_alone(cluster, opened, clock):
    ledger = await opened(cluster.url)
    claims = [new_claim(clock) for _ in range(90)]
    await claim_all(ledger, claims)
    cursor, lost = await end_of_feed(ledger), tickets_on(cluster.servers[2])
    cluster.servers[2].command("FLUSHALL")
    entries = await claim_all(ledger, map(rival_of, claims))
    assert entries.count(None) == lost
    assert all(entry in (None, entry_of(claim)) for entry, claim in zip(entries, claims, strict=True))
    with pytest.raises(CursorGone):
        await ledger.feed(cursor, 10)


async def test_a_durable_shard_restarts_with_nothing_void(cluster, opened, clock):
    ledger = await opened(cluster.url)
    cursor, claims = await end_of_feed(ledger), [new_claim(clock) for _ in range(50)]
    cluster.servers[0].restart()
    assert await claim_all(ledger, claims) == [entry_of(claim) for claim in claims]
    assert len(await whole_feed(ledger, cursor)) == 50


async def test_a_cluster_needs_its_own_scheme(cluster, redis, opened):
    with pytest.raises(LedgerUnfit, match=r"with redis\+cluster://"):
        await opened(cluster.servers[0].url)
    with pytest.raises(LedgerUnfit, match="with redis://"):
        await opened(f"redis+cluster://{redis.address}")


async def test_a_slot_that_moves_key_by_key_lets_no_ticket_count_twice(started, opened, clock):
    cluster = started(RedisCluster(**DURABLE))
    source, target, _ = cluster.servers
    ledger = await opened(cluster.url)
    claims = [new_claim(clock) for _ in range(60)]
    await claim_all(ledger, claims)
    key = source.command("KEYS", "verifier:*:t:*")[0]
    moved = next(claim for claim in claims if key.endswith(claim.ticket_id.encode()))
    same_part = (each for each in iter(lambda: new_claim(clock), None) if part_of(each) == part_of(moved))
    unused = next(same_part)
    slot, target_id = source.command("CLUSTER", "KEYSLOT", key), target.command("CLUSTER", "MYID")

    target.command("CLUSTER", "SETSLOT", slot, "IMPORTING", source.command("CLUSTER", "MYID"))
    source.command("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
    source.command("MIGRATE", "127.0.0.1", target.port, key, 0, 5000)
    await assert_away_in_time(ledger.claim(rival_of(moved)))

    rest = source.command("CLUSTER", "GETKEYSINSLOT", slot, 100)
    source.command("MIGRATE", "127.0.0.1", target.port, "", 0, 5000, "KEYS", *rest)
    for server in (target, source):
        server.command("CLUSTER", "SETSLOT", slot, "NODE", target_id)
    assert await claim_all(ledger, map(rival_of, claims)) == [entry_of(claim) for claim in claims]
    assert await ledger.claim(unused) is None
    await accept(ledger, clock)


async def test_with_the_wait_a_shards_failover_voids_nothing(started, opened, clock):
    cluster = started(RedisCluster())
    replicas = [cluster.add_replica(master) for master in cluster.servers]
    ledger = await opened(cluster.url, redis_wait_replicas=1)
    await retried(ledger.check)
    cursor, claims = await end_of_feed(ledger), [new_claim(clock) for _ in range(80)]
    await claim_all(ledger, claims[:40])

    replicas[0].command("CLUSTER", "FAILOVER", "TAKEOVER")
    wait_until(lambda: cluster.servers[0].follows(replicas[0]), "the old master to follow")
    assert await claim_all(ledger, claims) == [entry_of(claim) for claim in claims]
    assert len(await whole_feed(ledger, cursor)) == 80
