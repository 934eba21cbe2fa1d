"""No answer tells a player about a move that was not taken."""

import asyncio
import base64
import hashlib
import json

import pytest

from tests.support.folders import DOORS, add_game
from tests.support.service import KEY, TOKEN, verifier_in_loop
from tests.support.wallets import submission
from tests.verifier.rounds import AMBER, GRACE_MS, assert_problem, noku_ticket
from tests.verifier.test_commands import run
from verifier.client import VerifierClient
from verifier.engines.catalog import load_games
from verifier.engines.folders import FolderGame

BOTH = [[0, 1], [0, 2]]


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    add_game(folder, "doors/1", DOORS, hidden=True, clock_ms=60_000)
    add_game(folder, "rush/1", DOORS, hidden=True, clock_ms=60_000, real_time=True, ticks_per_s=10)
    return folder


@pytest.fixture(scope="module")
def catalog(games):
    return load_games(games)


@pytest.fixture
async def api(tmp_path, clock, catalog):
    async with verifier_in_loop(tmp_path, clock, catalog=catalog, seal_within_s=5) as api:
        yield api


class Round:
    @classmethod
    async def begin(cls, api, game="doors/1"):
        self = cls()
        self.api, self.issued = api, await api.post("/v1/tickets", {"game": game, "wallet": AMBER.address})
        return self

    async def send(self, moves, api=None):
        return await (api or self.api).send(
            "POST", "/v1/moves", {"ticket": self.issued["ticket"], "moves": moves}
        )

    async def play(self, moves, api=None):
        answer = await self.send(moves, api)
        assert answer.status == 200, answer.body
        return answer.json

    async def finish(self):
        await self.play(BOTH[:1])
        return (await self.play(BOTH))["score"]

    async def post(self, moves, score, api=None, key=None):
        return await (api or self.api).post("/v1/verify", submission(self.issued, moves, AMBER, score), key)


async def test_a_round_is_played_move_by_move_and_anyone_can_replay_its_accept(api, games):
    round = await Round.begin(api)
    assert await round.play([]) == {"view": [], "over": False, "score": None}
    first, last = await round.play(BOTH[:1]), await round.play(BOTH)
    assert last == {"view": [*first["view"], last["view"][1]], "over": True, "score": sum(last["view"])}
    accept = await round.post(BOTH, last["score"])

    secret, ticket = accept["secret"], base64.urlsafe_b64decode(round.issued["ticket"].split(".")[1] + "==")
    assert hashlib.sha256(secret.encode()).hexdigest() == round.issued["secret_hash"]
    assert "seed" not in round.issued and b"seed" not in ticket
    assert secret not in json.dumps(round.issued) and secret.encode() not in ticket
    dry_run = await api.post("/v1/replay", {"game": "doors/1", "moves": BOTH, "secret": secret})
    assert dry_run["outcome"] == accept["outcome"]

    [record] = (await api.get("/v1/accepted"))["records"]
    assert run("audit", "--games", games, input=json.dumps(record)).exit_code == 0
    assert run("replay", "--games", games, input=json.dumps(record)).exit_code == 0
    record["verdict"]["secret"] = "0" * 64
    assert "`secret`" in run("audit", "--games", games, input=json.dumps(record)).stdout


async def test_the_same_moves_on_another_ticket_are_another_game(api):
    rounds = [await Round.begin(api) for _ in range(2)]
    one, other = [await round.post(BOTH, await round.finish()) for round in rounds]
    assert all(one[field] != other[field] for field in ("secret", "log_hash", "outcome"))


async def test_a_move_is_final(api):
    round = await Round.begin(api)
    assert_problem(await round.send(BOTH), 400, "one move at most")
    seen = await round.play([[0, 1]])
    for log in ([], [[0, 2]], [[1, 1]], [[0, 2], [0, 3]], [[0, 9]]):
        assert_problem(await round.send(log), 409, "were taken")
    assert await round.play([[0, 1]]) == seen


async def test_an_illegal_move_or_a_throw_is_not_taken_and_shows_nothing(api):
    round = await Round.begin(api)
    await round.play([[5, 1]])
    for move, rule in [
        ([5, 1], "no_such_door"),
        ([], "bad_shape"),
        ([4, 2], "out_of_order"),
        ([60_000, 2], "outside_clock"),
    ]:
        reject = await round.play([[5, 1], move])
        assert (reject["reason"], reject["move"], reject["rule"]) == ("illegal_move", 1, rule)
    thrown = await round.send([[5, 1], [5, 9]])
    assert_problem(thrown, 400, "doors/1")
    assert b"prizes" not in thrown.body
    assert (await round.play([[5, 1], [5, 2]]))["over"]
    assert (await round.play([[5, 1], [5, 2], [5, 3]]))["rule"] == "game_over"


async def test_only_the_log_that_was_taken_is_replayed_and_its_accept_closes_it(api):
    round = await Round.begin(api)
    assert (await round.post(BOTH, 0))["rule"] == "not_played"
    await round.play(BOTH[:1])
    assert (await round.post(BOTH[:1], 0))["rule"] == "unfinished"
    score = (await round.play(BOTH))["score"]
    for log in ([[0, 1], [0, 3]], BOTH[:1], [*BOTH, [0, 3]], [[0, 9]]):
        reject = await round.post(log, score)
        assert (reject["reason"], reject["rule"], reject["score"]) == ("illegal_move", "not_played", None)
    accept = await round.post(BOTH, score, key="k")
    assert await round.post(BOTH, score, key="k") == accept
    assert (await round.post(BOTH, score))["reason"] == "ticket_used"
    assert_problem(await round.send(BOTH), 409, "accepted")


async def test_of_rival_moves_on_two_replicas_one_is_seen_and_play_goes_on_from_it(
    tmp_path, clock, catalog, redis_url
):
    async with (
        verifier_in_loop(tmp_path, clock, catalog=catalog, redis_url=redis_url) as one,
        verifier_in_loop(tmp_path, clock, catalog=catalog, redis_url=redis_url) as other,
    ):
        for _ in range(5):
            round = await Round.begin(one)
            answers = await asyncio.gather(
                *(round.send([[0, door]], (one, other)[door % 2]) for door in range(4))
            )
            assert sorted(answer.status for answer in answers) == [200, 409, 409, 409]
            door = [answer.status for answer in answers].index(200)
            log = [[0, door], [0, (door + 1) % 4]]
            last = await round.play(log, (other, one)[door % 2])  # where a rival may have been played
            assert last["view"][:1] == answers[door].json["view"]
            assert (await round.post(log, last["score"]))["verdict"] == "accept"


async def test_only_the_new_move_runs_the_rules(api, monkeypatch):
    opened, open_game = [], FolderGame.open
    monkeypatch.setattr(FolderGame, "open", lambda *arguments: opened.append(1) or open_game(*arguments))
    round = await Round.begin(api)
    await round.play([])
    await round.finish()
    assert len(opened) == 1


async def test_a_move_is_held_to_the_verifiers_clock(api, clock):
    calm, rush = await Round.begin(api), await Round.begin(api, "rush/1")
    early = await calm.play([[1_500, 1]])
    assert (early["reason"], early["retry_after_ms"]) == ("too_early", 500)
    assert "view" in await calm.play([[1_000, 1]])
    clock.advance(10_000)
    assert (await calm.play([[1_000, 1], [1_000, 2]]))["over"]

    assert (await rush.play([[79, 1]]))["rule"] == "late"
    seen = await rush.play([[80, 1]])
    clock.advance(10_000)
    assert await rush.play([[80, 1]]) == seen
    log = [[80, 1], [200, 2]]
    assert (await rush.post(log, (await rush.play(log))["score"]))["verdict"] == "accept"
    clock.advance(60_000 + GRACE_MS)
    assert (await calm.play([[1_000, 1], [1_000, 2]]))["reason"] == "ticket_expired"


async def test_a_round_outlives_a_new_key_but_not_a_lost_ledger(api, tmp_path, clock, catalog):
    round = await Round.begin(api)
    first = await round.play(BOTH[:1])
    async with verifier_in_loop(tmp_path, clock, catalog=catalog, keys=("n" * 40, KEY)) as rotated:
        assert await round.play(BOTH[:1], rotated) == first
    clock.advance(1)
    async with verifier_in_loop(tmp_path / "empty", clock, catalog=catalog) as lost:
        assert (await round.play([[0, 3]], lost))["reason"] == "ticket_void"
        assert (await round.post([], 0, lost))["reason"] == "ticket_void"


async def test_no_seed_can_be_chosen(api):
    asked = {"game": "doors/1", "wallet": AMBER.address, "context": "event"}
    assert_problem(await api.send("POST", "/v1/tickets", asked | {"seed": 1}), 400, "hidden", "`seed`")
    assert_problem(await api.send("POST", "/v1/replay", {"game": "doors/1", "moves": []}), 400, "`secret`")
    log = {"ticket": (await noku_ticket(api))["ticket"], "moves": []}
    assert_problem(await api.send("POST", "/v1/moves", log), 400, "no hidden game")


async def test_a_host_plays_a_hidden_game_through_the_client(api):
    async with VerifierClient(api.url, TOKEN) as verifier:
        issued = await verifier.ticket("doors/1", user="7")
        assert (await verifier.move(issued.ticket, [[0, 7]])).rule == "no_such_door"
        await verifier.move(issued.ticket, BOTH[:1])
        last = await verifier.move(issued.ticket, BOTH)
        accept = await verifier.verify(issued.ticket, BOTH, last.score)
        assert (issued.setup, accept.setup, accept.rules_hash) == ({}, {}, issued.rules_hash)
        assert (await verifier.replay("doors/1", BOTH, secret=accept.secret)).score == sum(last.view)
