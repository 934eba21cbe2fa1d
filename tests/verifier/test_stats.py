"""The replay gives a round's figures, and the player never does."""

import json

import pytest

from tests.sandbox.games import SEED, load_game, module, node_answers
from tests.support.folders import ADDING, add_game
from tests.support.service import verifier_in_loop
from tests.support.wallets import submission
from tests.verifier.rounds import AMBER, assert_problem
from tests.verifier.test_check import check, counting  # noqa: F401
from tests.verifier.test_commands import run
from verifier.client import VerifierClient
from verifier.engines.catalog import load_games
from verifier.engines.folders import CannotLoad, GameFailed

STATS = {"twice": {"best": "low"}, "one": {}}
COUNTED = ADDING + "    export const stats = (state) => ({ one: 1, twice: 2 * state.total, unnamed: 0.5 });"
MOVES = [[0, 3], [0, 4]]


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    add_game(folder, "counted/1", COUNTED, stats=STATS, options={"size": ["large"]})
    add_game(folder, "plain/1", COUNTED, options={"size": ["large"], "stats": ["on", "off"]})
    return folder


@pytest.fixture
async def api(tmp_path, clock, games):
    async with verifier_in_loop(tmp_path, clock, catalog=load_games(games)) as api:
        yield api


async def test_they_are_in_the_accept_and_its_record_and_an_audit_holds_them(api, games):
    issued = await api.post("/v1/tickets", {"game": "counted/1", "wallet": AMBER.address})
    posted, stats = submission(issued, MOVES, AMBER, 7), {"twice": 14, "one": 1}
    assert_problem(await api.send("POST", "/v1/verify", posted | {"stats": stats}), 400, "stats")
    accept = await api.post("/v1/verify", posted, "key")
    assert accept["stats"] == stats and await api.post("/v1/verify", posted, "key") == accept
    async with VerifierClient(api.url, api.token) as client:
        assert (await client.find(issued["ticket_id"])).stats == stats
        assert (await client.replay("counted/1", MOVES, seed=1)).stats == stats
        assert next(game for game in (await client.games()).games if game.stats).stats["twice"].best == "low"

    [record] = (await api.get("/v1/accepted"))["records"]
    assert run("audit", "--games", games, input=json.dumps(record)).exit_code == 0
    assert "7 points, twice 14, one 1." in run("replay", "--games", games, input=json.dumps(record)).stdout
    record["verdict"]["stats"]["twice"] = 13
    assert "stats" in run("audit", "--games", games, input=json.dumps(record)).stdout


async def test_a_game_that_names_none_has_none_and_may_have_an_option_of_that_name(api, games):
    async with VerifierClient(api.url, api.token) as client:
        issued = await api.post("/v1/tickets", {"game": "plain/1", "wallet": AMBER.address, "stats": "off"})
        await api.post("/v1/verify", submission(issued, MOVES, AMBER, 7))
        [accepted] = (await client.accepted()).rounds
    assert (accepted.verdict.stats, accepted.verdict.setup["stats"]) == (None, "off")
    assert run("audit", "--games", games, input=accepted.record).exit_code == 0


def test_webassembly_gives_them_as_json_here_and_in_a_page(tmp_path):
    text = (
        r'(data (i32.const 8) "{\"one\":1,\"twice\":-2}") (func (export "stats") (result i32) (i32.const 8))'
    )
    game = load_game(tmp_path, module(before=text), stats=STATS)
    assert (
        game.replay(SEED, []).stats == node_answers(game, [(SEED, [])])[0]["stats"] == {"twice": -2, "one": 1}
    )


@pytest.mark.parametrize(
    ("export", "words"),
    [
        ("", "must export `stats`"),
        ("export const stats = () => ({ one: 1 });", "gave undefined as `twice`"),
        ("export const stats = () => null;", "gave undefined as `twice`"),
        ("export const stats = () => ({ one: 1, twice: 0.5 });", "gave 0.5 as `twice`"),
        ("export const stats = () => ({ one: 1, twice: '2' });", "type string as `twice`"),
        ("export const stats = () => ({ one: Math.random() });", "may not be called in stats"),
    ],
)
def test_each_must_be_a_whole_number(tmp_path, export, words):
    with pytest.raises((CannotLoad, GameFailed), match=words):
        load_game(tmp_path, ADDING + export, stats=STATS).replay(SEED, [])


def test_a_kept_log_holds_them(check):  # noqa: F811
    rules = counting() + "export const stats = (state) => ({ made: state.made });"
    code, output = check(rules, "--keep", stats={"made": {}})
    assert (code, "0 warnings" in output) == (0, True), output
    code, output = check(rules.replace("made: state.made", "made: 0"), stats={"made": {}})
    assert (code, "Its stats was {'made': 6}" in output) == (1, True), output
