"""Ledgers that the releases wrote, with their tickets, seals and cursors."""

import json
from contextlib import suppress

import pytest
from redis import ResponseError

from tests.ledger.claims import HOUR_MS
from tests.support.processes import SharedClock
from tests.support.redis_servers import DURABLE, RedisServer
from tests.support.service import TOKEN, verifier_in_loop
from tests.support.stored import unpack
from tests.verifier.rounds import played_match
from tests.verifier.test_audit import export
from verifier.client import RequestRefused, VerifierClient

pytestmark = pytest.mark.slow


@pytest.fixture
def stored(tmp_path, clock):
    """Gives `stored(name, masters)`: a data folder and its facts. The masters get its keys."""

    def load(name, masters=()):
        unpack("ledgers", tmp_path)
        facts = json.loads((tmp_path / name / "facts.json").read_text())
        clock.now_ms = facts["now"]
        for master in masters:
            master.command("FLUSHALL")
            for key, held in facts["redis"].items():
                with suppress(ResponseError):  # The key is another shard's.
                    put(master, key, **held)
        return tmp_path / name / "data", facts

    return load


def put(redis, key, value, ttl_ms):
    if key.endswith(":history"):  # As if this process of Redis had been running all along.
        info = redis.info()
        value = json.dumps(json.loads(value) | {"run_id": info["run_id"], "replid": info["master_replid"]})
    if isinstance(value, str):
        redis.command("SET", key, value)
    else:
        for entry_id, fields in value:
            redis.command("XADD", key, entry_id, *fields)
    if ttl_ms > 0:
        redis.command("PEXPIRE", key, ttl_ms)


async def results(api, *bodies):
    return [(await api.post("/v1/verify", body)).get("reason", "accept") for body in bodies]


@pytest.mark.parametrize("release", ["0.1", "0.2"])
async def test_what_a_release_wrote_opens_whole_and_outlasts_a_step(release, set_up, stored, clock):
    url, masters = set_up[0].get("redis_url"), set_up[1]
    data, facts = stored(
        f"{release}/{'cluster' if len(masters) > 1 else 'redis' if url else 'sqlite'}", masters
    )
    second, waiting = facts["second"], facts["waiting"]
    async with verifier_in_loop(data, clock, redis_url=url, seal_within_s=10) as api:
        clock.advance(25 * HOUR_MS)
        for _ in range(2):
            await api.get("/readyz")
        clock.advance(-25 * HOUR_MS)
        assert await api.post("/v1/verify", facts["first"], "key") == facts["accept"]
        assert await results(api, second, waiting) == ["ticket_used", "accept"]
        records = (await api.get(f"/v1/accepted?after={facts['cursor']}"))["records"]
    assert sorted(each["ticket"] for each in records) == sorted([second["ticket"], waiting["ticket"]])


async def test_a_folder_of_0_2_that_is_put_back_after_its_upgrade_counts_as_a_loss(stored, clock):
    for expected in ("accept", "ticket_void"):
        data, facts = stored("0.2/sqlite")
        async with verifier_in_loop(data, clock, seal_within_s=10) as api:
            assert await results(api, facts["waiting"]) == [expected]


async def test_an_entry_of_0_1_that_redis_expires_early_does_not_count_again(
    started, stored, clock, tmp_path
):
    redis_clock = SharedClock(tmp_path / "redis-clock")
    redis = started(RedisServer(clock=redis_clock, **DURABLE))
    data, facts = stored("0.1/redis", [redis])
    async with verifier_in_loop(data, clock, redis_url=redis.url) as api:
        clock.advance(1000)
        _, under_way = await played_match(api, clock)
        redis_clock.advance(25 * HOUR_MS)
        assert (await api.send("GET", f"/v1/tickets/{facts['accept']['ticket_id']}")).status == 404
        redis_clock.advance(-25 * HOUR_MS)
        assert await results(api, facts["first"], under_way) == ["ticket_void", "accept"]


async def test_a_record_that_a_careless_plugin_left_in_0_1_is_reported_and_read_past(stored, clock, caplog):
    data, facts = stored("0.1/careless")
    async with verifier_in_loop(data, clock) as api, VerifierClient(api.url, TOKEN) as verifier:
        page = await verifier.accepted(limit=1)
        assert [round.verdict.ticket_id for round in page.rounds] == [facts["sound"]]
        assert "result" in page.unreadable[0].cause and "signals" in page.unreadable[1].cause
        assert facts["careless"] in caplog.text
        with pytest.raises(RequestRefused, match="signals"):
            await verifier.find(facts["careless"])
        exported = await export(api)
    assert (exported.exit_code, len(exported.stdout.splitlines())) == (0, 3)
