import asyncio

import pytest

from tests.support.service import AUDIENCE, verifier_in_loop
from tests.verifier.rounds import assert_problem, played_match, played_round
from verifier.ledger import LedgerSettings


async def test_a_record_is_the_request_with_its_verdict(either, clock):
    due = []
    for play in (played_round, played_match):
        _, body = await play(either, clock)
        due.append(
            body | {"audience": AUDIENCE, "verdict": await either.post("/v1/verify", body), "format": 1}
        )
    assert (await either.get("/v1/accepted"))["records"] == due


async def test_a_host_catches_up_with_nothing_skipped(either, clock):
    cursor, accepted, seen = (await either.get("/v1/accepted?after="))["cursor"], [], []
    for _ in range(2):
        accepted += [
            await either.post("/v1/verify", (await played_match(either, clock))[1]) for _ in range(5)
        ]
        while (page := await either.get(f"/v1/accepted?limit=2&after={cursor}"))["records"]:
            assert len(page["records"]) <= 2
            seen += [record["verdict"] for record in page["records"]]
            cursor = page["cursor"]
    assert seen == accepted


async def test_a_cursor_behind_what_is_kept_is_gone(tmp_path, clock, redis_url):
    ledger = LedgerSettings(data_dir=tmp_path, redis_url=redis_url, keep_feed_s=1)
    async with verifier_in_loop(tmp_path, clock, ledger=ledger) as api:
        cursor = (await api.get("/v1/accepted"))["cursor"]
        await api.post("/v1/verify", (await played_match(api, clock))[1])
        async with asyncio.timeout(60):
            while (await api.get("/v1/accepted"))["records"]:
                await asyncio.sleep(0.1)
        gone = await api.send("GET", f"/v1/accepted?after={cursor}")
        assert (gone.status, gone.json["missed"]) == (410, 1)
        assert "no `after`" in gone.json["detail"]


@pytest.mark.parametrize("name", ["two words", "x" * 65, "é"])
async def test_a_readers_name_is_short_and_plain(api, name):
    assert_problem(await api.send("GET", "/v1/accepted", headers={"Feed-Reader": name}), 400, "Feed-Reader")


@pytest.mark.parametrize(
    "query",
    [
        "limit=0",
        "limit=1001",
        "limit=-1",
        "limit=ten",
        "limit=" + "9" * 5_000,
        "after=%00%ff",
        "after=null",
    ],
)
async def test_a_wrong_query_names_its_parameter(api, query):
    assert_problem(await api.send("GET", f"/v1/accepted?{query}"), 400, query.partition("=")[0])
