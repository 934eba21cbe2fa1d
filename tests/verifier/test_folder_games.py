"""Game folders behind the API."""

import json

import pytest

from tests.support.folders import ADDING, add_game
from tests.support.service import verifier_in_loop
from tests.support.wallets import submission
from tests.verifier.rounds import AMBER, assert_problem, played_round
from tests.verifier.test_commands import run
from verifier.engines.catalog import load_games

LONGEST = 200_000


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    add_game(folder, "2048/1", best="low", unit="moves", options={"size": ["small", "large"]})
    add_game(folder, "arcade/1", real_time=True)
    add_game(folder, "long/1", max_moves=LONGEST, move_numbers=2)
    return folder


@pytest.fixture(scope="module")
def catalog(games):
    return load_games(games)


@pytest.fixture
async def api(tmp_path, clock, catalog):
    async with verifier_in_loop(tmp_path, clock, catalog=catalog, seal_within_s=5) as api:
        yield api


async def played(api, game, moves, **setup):
    issued = await api.post("/v1/tickets", {"game": game, "wallet": AMBER.address, **setup})
    start = await api.post("/v1/replay", {"game": game, "moves": [], "seed": issued["seed"], **setup})
    return issued, submission(issued, moves, AMBER, start["score"] + sum(move[1] for move in moves))


def dry_run(number, game="2048/1"):
    return {"game": game, "seed": 1, "moves": [[0, number]]}


async def test_an_untimed_game_needs_no_seal_and_a_real_time_one_does(api):
    issued, body = await played(api, "2048/1", [[0, 5]], size="large")
    accept = await api.post("/v1/verify", body)
    assert (accept["score"], accept["size"], accept["seed"]) == (5, "large", issued["seed"])
    [listed] = [game for game in (await api.get("/v1/games"))["games"] if game["name"] == "2048/1"]
    assert listed["rules_hash"] == issued["rules_hash"] == accept["rules_hash"]
    assert (listed["best"], listed["unit"], listed["options"]) == (
        "low",
        "moves",
        {"size": ["small", "large"]},
    )
    assert (await api.post("/v1/verify", (await played(api, "arcade/1", []))[1]))["reason"] == "seal_required"


async def test_other_rules_refuse_the_ticket_and_leave_its_record_unjudged(api, games, tmp_path, clock):
    _, body = await played(api, "arcade/1", [[0, 5]])
    await api.post(
        "/v1/verify", body | await api.post("/v1/seal", {"ticket": body["ticket"], "moves": body["moves"]})
    )
    [record] = map(json.dumps, (await api.get("/v1/accepted"))["records"])
    changed = add_game(
        tmp_path / "games", "arcade/1", ADDING.replace("+= number", "+= 2 * number"), real_time=True
    )
    async with verifier_in_loop(tmp_path, clock, games=changed) as other:
        assert (await other.post("/v1/verify", body))["reason"] == "ticket_invalid"
    assert run("audit", "--games", games, input=record).exit_code == 0
    for flags in ([], ["--games", changed]):
        result = run("audit", *flags, input=record)
        assert result.exit_code == 2
        assert "Bad: 0" in result.stdout and "lack of the rules of 'arcade/1'" in result.stdout
        assert run("replay", *flags, input=record).exit_code == 2


def test_a_game_that_cannot_be_served_stops_the_start(tmp_path):
    add_game(tmp_path / "taken", "noku/1")
    add_game(tmp_path / "broken", "broken/1", "\n\nexport const start = ;")
    for folder, words in [("taken", "another game has the name noku/1"), ("broken", "rules.js:3")]:
        result = run("serve", "--port", 0, "--data", tmp_path / "data", "--games", tmp_path / folder)
        assert result.exit_code == 1 and words in result.stderr


@pytest.mark.slow
async def test_the_longest_log_is_accepted_read_back_and_audited(tmp_path, clock, catalog, games, redis_url):
    async with verifier_in_loop(tmp_path, clock, catalog=catalog, redis_url=redis_url) as api:
        _, body = await played(api, "long/1", [[tick, 1] for tick in range(LONGEST)])
        clock.advance(LONGEST)
        assert (await api.post("/v1/verify", body))["score"] >= LONGEST
        [record] = (await api.get("/v1/accepted"))["records"]
    assert run("audit", "--games", games, input=json.dumps(record)).exit_code == 0


async def test_each_game_keeps_its_own_limit_on_moves(api, clock):
    for game in ("2048/1", "noku/1"):
        assert_problem(
            await api.send("POST", "/v1/replay", {"game": game, "moves": [[]] * 6_001}), 400, "6000"
        )
    _, body = await played_round(api, clock)
    assert_problem(await api.send("POST", "/v1/verify", body | {"moves": [[]] * 6_001}), 400, "6000")
    vast = b'{"game": "long/1", "seed": 1, "moves": [' + b"[]," * 10**6 + b"[]]}"
    assert_problem(await api.send("POST", "/v1/replay", vast), 400, "more than any game")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "cause"), [(666, "work"), (667, "on purpose"), (668, "memory"), (669, "stack")]
)
async def test_a_game_that_fails_uses_no_ticket(api, number, cause):
    issued, body = await played(api, "2048/1", [[0, 5]])
    failed = await api.send("POST", "/v1/verify", submission(issued, [[0, number]], AMBER, 0))
    assert_problem(failed, 400, "2048/1", cause)
    assert await api.metric("verifier_ruleset_errors_total", game="2048/1") == 1
    assert (await api.post("/v1/verify", body))["verdict"] == "accept"
