"""A host may give every player of an event one secret, which no ticket shows."""

import base64
import json

import pytest

from tests.support.folders import DOORS, add_game
from tests.support.service import KEY, verifier_in_loop
from tests.support.wallets import submission
from tests.verifier.rounds import AMBER, assert_problem
from tests.verifier.test_commands import run
from verifier.engines.catalog import load_games

SECRET = bytes(range(100, 132)).hex()
ASKED = {"game": "doors/1", "wallet": AMBER.address, "context": "daily", "secret": SECRET}
MOVES = [[0, 1], [0, 2]]


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return add_game(tmp_path_factory.mktemp("games"), "doors/1", DOORS, hidden=True)


@pytest.fixture
async def api(tmp_path, clock, games):
    async with verifier_in_loop(tmp_path, clock, catalog=load_games(games)) as api:
        yield api


async def play(api, issued):
    for count in (1, 2):
        seen = await api.post("/v1/moves", {"ticket": issued["ticket"], "moves": MOVES[:count]})
    return await api.post("/v1/verify", submission(issued, MOVES, AMBER, seen["score"]))


async def test_tickets_with_one_secret_play_one_game_and_none_shows_it(api, games):
    tickets = [
        await api.post("/v1/tickets", ASKED | {"secret": each}) for each in (SECRET, SECRET.upper(), "")
    ]
    for issued in tickets:
        body = base64.urlsafe_b64decode(issued["ticket"].split(".")[1] + "==")
        assert SECRET not in json.dumps(issued)
        assert SECRET[:16].encode() not in body and bytes.fromhex(SECRET[:16]) not in body
    one, same, other = [await play(api, issued) for issued in tickets]
    assert one["secret"] == same["secret"] == SECRET != other["secret"]
    assert one["outcome"] == same["outcome"] != other["outcome"]
    records = "\n".join(map(json.dumps, (await api.get("/v1/accepted"))["records"]))
    assert run("audit", "--games", games, input=records).exit_code == 0


async def test_it_outlives_a_rotation_of_the_key(tmp_path, clock, games):
    async with verifier_in_loop(tmp_path, clock, catalog=load_games(games)) as api:
        issued = await api.post("/v1/tickets", ASKED)
    async with verifier_in_loop(tmp_path, clock, catalog=load_games(games), keys=("n" * 32, KEY)) as api:
        assert (await play(api, issued))["secret"] == SECRET


@pytest.mark.parametrize(
    ("change", "words"),
    [({"context": None}, "`context`"), ({"secret": "abc"}, "64 hex"), ({"game": "noku/1"}, "no hidden game")],
)
async def test_it_needs_a_context_a_hidden_game_and_its_length(api, change, words):
    assert_problem(await api.send("POST", "/v1/tickets", ASKED | change), 400, words)
