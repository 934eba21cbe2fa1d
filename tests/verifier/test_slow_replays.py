"""Replays that take long: who waits for whom, that a round is replayed once, and that it counts."""

import asyncio
import json
from functools import partial

import pytest

from tests.support.folders import DOORS, add_game
from tests.support.ledger_time import age_sqlite
from tests.support.service import verifier_in_loop
from tests.support.slow_replays import SLOW, SlowReplays, hang_up, until
from tests.support.wallets import submission
from tests.verifier.rounds import AMBER, SLATE, STRANGER, assert_problem, played_round
from tests.verifier.test_commands import run
from verifier.engines.catalog import load_games
from verifier.engines.slots import PLACES_A_PLAYER, SLOTS

RULES = """
    export const start = () => ({ total: 0 });
    export const play = (state, [, number]) => void (state.total += number);
    export const score = (state) => state.total;
"""
LIFE_MS = 3_600_000 + 600_000


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    add_game(folder, "sum/1", RULES)
    add_game(folder, "other/1", RULES)
    add_game(folder, "doors/1", DOORS, hidden=True)
    return folder


@pytest.fixture(scope="module")
def catalog(games):
    return load_games(games)


@pytest.fixture
def worker(tmp_path, clock, catalog):
    return partial(verifier_in_loop, tmp_path, clock, catalog=catalog)


@pytest.fixture
async def api(worker):
    async with worker() as api:
        yield api


@pytest.fixture
def slow(api, monkeypatch):
    with SlowReplays(monkeypatch) as slow:
        yield slow


async def ticket(api, game="sum/1", wallet=AMBER):
    return await api.post("/v1/tickets", {"game": game, "wallet": wallet.address})


async def signed(api, number=SLOW, game="sum/1", wallet=AMBER):
    return submission(await ticket(api, game, wallet), [[0, number]], wallet, number)


def begin(api, path, body, key=None):
    return asyncio.create_task(api.send("POST", path, body, {"Idempotency-Key": key} if key else None))


async def test_floods_of_every_kind_delay_no_other_game_and_no_other_player(api, slow, clock, monkeypatch):
    moves = [{"ticket": (await ticket(api, "doors/1"))["ticket"], "moves": [[0, SLOW]]} for _ in range(6)]
    rounds = [await signed(api) for _ in range(6)]
    flood = [
        *(begin(api, "/v1/moves", each) for each in moves),
        *(begin(api, "/v1/verify", each) for each in rounds),
        *(begin(api, "/v1/replay", {"game": "sum/1", "seed": 1, "moves": [[0, SLOW]]}) for _ in range(6)),
    ]
    await slow.have_begun(2 + SLOTS["dry run"])

    move = {"ticket": (await ticket(api, "doors/1", SLATE))["ticket"], "moves": [[0, 1]]}
    assert len((await api.post("/v1/moves", move))["view"]) == 1
    for body in (
        await signed(api, 5, wallet=SLATE),
        await signed(api, 5, "other/1"),
        (await played_round(api, clock))[1],
    ):
        assert (await api.post("/v1/verify", body))["verdict"] == "accept"
    assert slow.begun == 2 + SLOTS["dry run"]

    slow.end()
    answers = [each.json.get("rule") or each.json["score"] for each in await asyncio.gather(*flood)]
    assert answers == ["no_such_door"] * 6 + [SLOW] * 12


async def test_replays_that_wait_are_no_load_on_the_worker(api, slow, clock, monkeypatch):
    monkeypatch.setattr("verifier.http.load.MAX_REQUESTS", 2)
    wallets, waiting = [AMBER, SLATE, STRANGER], []
    for wallet in wallets:
        body = json.dumps(await signed(api, wallet=wallet)).encode().ljust(900_000)
        waiting.append(begin(api, "/v1/verify", body))
        await slow.have_begun(len(waiting))
    assert (await api.post("/v1/verify", (await played_round(api, clock))[1]))["verdict"] == "accept"
    slow.end()
    assert [each.json["score"] for each in await asyncio.gather(*waiting)] == [SLOW] * 3


async def test_a_player_with_too_many_rounds_waiting_is_refused_at_once(api, slow, monkeypatch):
    monkeypatch.setattr("verifier.http.load.RETRY_AFTER_S", 60)  # so that a paused connection would show
    flood = [begin(api, "/v1/verify", body) for body in [await signed(api)] * (PLACES_A_PLAYER + 1)]
    [refused], _ = await asyncio.wait(flood, return_when=asyncio.FIRST_COMPLETED)
    assert_problem(refused.result(), 503)
    await asyncio.wait_for(api.get("/healthz"), 30)
    slow.end()
    await asyncio.gather(*flood)


async def test_requests_for_one_round_share_a_replay_that_outlasts_the_first_caller(api, slow):
    body = await signed(api)
    first = begin(api, "/v1/verify", body, "key")
    await slow.have_begun()
    await hang_up(first)
    retry, rival = begin(api, "/v1/verify", body, "key"), begin(api, "/v1/verify", body, "another")
    await api.post("/v1/verify", await signed(api, 5, wallet=SLATE))
    slow.end()
    accept = (await retry).json
    assert (accept["score"], (await rival).json["accepted"], slow.begun) == (SLOW, accept, 1)


async def test_a_round_that_is_sent_again_after_a_reject_is_not_replayed(api, slow):
    slow.end()
    issued = await ticket(api)
    answers = [
        await api.post("/v1/verify", submission(issued, [[0, SLOW]], AMBER, each)) for each in (1, SLOW)
    ]
    assert (answers[0]["reason"], answers[1]["verdict"], slow.begun) == ("score_mismatch", "accept", 1)


async def test_any_worker_answers_for_an_accepted_round_with_no_replay(api, slow, worker):
    slow.end()
    issued = await ticket(api)
    body = submission(issued, [[0, SLOW]], AMBER, SLOW)
    accept = await api.post("/v1/verify", body, "key")
    async with worker() as other:
        assert await other.post("/v1/verify", body, "key") == accept
        assert (await other.post("/v1/verify", body))["accepted"] == accept
        false = await other.post("/v1/verify", submission(issued, [[0, SLOW]], AMBER, 1), "key")
        another = await other.post("/v1/verify", submission(issued, [[0, 5]], AMBER, 5), "key")
    assert (false["reason"], slow.begun) == ("score_mismatch", 1)
    assert (another["reason"], another["score"]) == ("ticket_used", 5)


async def test_a_calls_time_limit_rests_on_the_tickets_age_as_the_request_came(api, slow, clock):
    move = {"ticket": (await ticket(api, "doors/1"))["ticket"], "moves": [[0, SLOW]]}
    clock.advance(1000)
    round = await signed(api)
    clock.advance(500)
    slow.end()
    await api.post("/v1/moves", move)
    await api.post("/v1/verify/batch", {"rounds": [round]})
    assert slow.ages_ms == [1500, 500]


async def is_awaited(api, body):
    return (await api.send("POST", "/v1/seal", {"ticket": body["ticket"], "moves": []})).status == 409


async def test_a_round_that_came_in_time_counts_on_any_worker_after_its_ticket_has_expired(
    worker, games, clock, redis_url, monkeypatch
):
    async with worker(redis_url=redis_url) as api, worker(redis_url=redis_url) as other:
        with SlowReplays(monkeypatch) as slow:
            issued = await ticket(api)
            body = submission(issued, [[0, SLOW]], AMBER, SLOW)
            clock.advance(LIFE_MS)
            first = begin(api, "/v1/verify", body, "key")
            await slow.have_begun()
            clock.advance(60_000)
            await until(partial(is_awaited, other, body))
            late = await other.post("/v1/verify", submission(issued, [[0, 5]], AMBER, 5))
            retry = begin(other, "/v1/verify", body, "key")
            await slow.have_begun(2)
        accept = (await retry).json
        assert (late["reason"], accept["score"], (await first).json) == ("ticket_expired", SLOW, accept)
        assert not await is_awaited(other, body)
        [record] = (await api.get("/v1/accepted"))["records"]
    assert run("audit", "--games", games, input=json.dumps(record)).exit_code == 0


async def test_a_round_whose_replay_was_cut_short_counts_when_it_is_sent_again_late(api, slow, worker, clock):
    body = await signed(api)
    clock.advance(LIFE_MS)
    first = begin(api, "/v1/verify", body)
    await slow.have_begun()
    clock.advance(60_000)
    await until(partial(is_awaited, api, body))
    slow.lose()
    assert_problem(await first, 503)
    async with worker() as other:
        assert (await other.post("/v1/verify", body))["verdict"] == "accept"


async def test_the_ledger_remembers_a_ticket_for_as_long_as_its_round_may_take_to_replay(api, slow, tmp_path):
    posted = begin(api, "/v1/verify", await signed(api))
    await slow.have_begun()
    age_sqlite(tmp_path, 2 * LIFE_MS)
    slow.end()
    assert (await posted).json["verdict"] == "accept"


async def test_a_round_that_was_rejected_after_its_wait_gets_no_second_chance(api, slow, clock):
    issued = await ticket(api)
    clock.advance(LIFE_MS)
    false = begin(api, "/v1/verify", submission(issued, [[0, SLOW]], AMBER, 1))
    await slow.have_begun()
    clock.advance(1)
    await until(partial(is_awaited, api, issued))
    slow.end()
    assert (await false).json["reason"] == "score_mismatch"
    mended = await api.post("/v1/verify", submission(issued, [[0, SLOW]], AMBER, SLOW))
    assert mended["reason"] == "ticket_expired"


async def test_a_slow_round_of_a_batch_holds_up_no_other(api, slow, clock, unhurried_batches):
    rounds = [await signed(api), await signed(api, 5, wallet=SLATE), (await played_round(api, clock))[1]]
    batch = begin(api, "/v1/verify/batch", {"rounds": rounds})

    async def two_have_counted():
        return len((await api.get("/v1/accepted"))["records"]) == 2

    await until(two_have_counted)
    slow.end()
    assert [each["score"] for each in (await batch).json["answers"]] == [each["score"] for each in rounds]
