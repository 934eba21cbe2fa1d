"""A game folder for two: its fouls, its endings, and its way through the verifier."""

import json

import pytest

from tests.clients.node import with_client
from tests.support.folders import add_game
from tests.support.matches import BIDS, RACE
from tests.support.service import verifier_in_loop
from tests.support.wallets import submission
from tests.verifier.rounds import AMBER, GRACE_MS, SLATE, assert_problem, without
from tests.verifier.test_commands import run
from verifier.client import VerifierClient
from verifier.engines.catalog import load_games
from verifier.engines.folders import CannotLoad, GameFailed, load_folders

WHOLE = [[10, 0, 3], [20, 1, 1], [30, 0, 2], [40, 1, 1]]
TIMES = {"players": 2, "turn_ms": 1000, "clock_ms": 2500, "move_numbers": 3}
SETUP = {"seed": 1, "secret": "ab" * 32}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    add_game(folder, "race/1", RACE, **TIMES)
    add_game(folder, "golf/1", RACE, **TIMES, best="low", ticks_per_s=100)
    add_game(folder, "bids/1", BIDS, players=2, hidden=True, real_time=True)
    return folder


@pytest.fixture(scope="module")
def catalog(games):
    return load_games(games)


@pytest.fixture
async def api(tmp_path, clock, catalog):
    async with verifier_in_loop(tmp_path, clock, catalog=catalog) as api:
        yield api


def replay(game, moves):
    return game.replay(without(SETUP, "seed" if game.manifest.hidden else "secret"), moves)


async def ticket(api, game):
    return await api.post("/v1/tickets", {"game": game, "wallet": AMBER.address, "opponent": SLATE.address})


async def look(api, issued, moves):
    return await api.post("/v1/moves", {"ticket": issued["ticket"], "moves": moves})


@pytest.mark.parametrize(
    ("before", "move", "rule"),
    [  # Each move also breaks the later rules, where it can.
        (WHOLE, [], "bad_shape"),
        (WHOLE, [-1], "bad_shape"),
        (WHOLE, [-1, 2, 9], "bad_shape"),
        (WHOLE, [-1, -1], "bad_shape"),
        (WHOLE, [-1, 0, 1, 1], "bad_shape"),
        (WHOLE, [-1, 0, 2**53], "bad_shape"),
        (WHOLE, [-1, 1, 9], "outside_clock"),
        (WHOLE, [2500, 1, 9], "outside_clock"),
        (WHOLE, [39, 1, 9], "out_of_order"),
        (WHOLE, [2000, 1, 9], "game_over"),
        (WHOLE, [40, 1], "game_over"),
        ([[5, 1]], [5, 0, 1], "game_over"),
        ([[5, 1]], [4, 0, 1], "out_of_order"),
        (WHOLE[:1], [1010, 0, 9], "overdue"),
        ([], [1000, 1], "overdue"),
        (WHOLE[:1], [1009, 0, 9], "out_of_turn"),
        (WHOLE[:1], [1009, 1, 9], "too_far"),
    ],
)
def test_fouls_come_in_their_order(catalog, before, move, rule):
    illegal = replay(catalog["race/1"], [*before, move])
    assert (illegal.move, illegal.rule) == (len(before), rule)
    assert json.loads(illegal.board)["seat"] is None


@pytest.mark.parametrize(
    ("game", "moves", "expected"),
    [
        ("race/1", WHOLE, ("over", "win", 5, 2, 40)),
        ("golf/1", WHOLE, ("over", "loss", 5, 2, 400)),
        ("race/1", [[0, 0, 1], [0, 1, 1], [0, 0, 2], [0, 1, 2]], ("over", "draw", 3, 3, 0)),
        ("race/1", [[10, 0, 3], [15, 0]], ("resigned", "loss", 3, 0, 15)),
        ("race/1", [[999, 1]], ("resigned", "win", 0, 0, 999)),
        ("race/1", [], ("timeout", "loss", 0, 0, 1000)),
        ("golf/1", [[99, 0, 3]], ("timeout", "win", 3, 0, 1990)),
        ("race/1", [[900, 0, 3], [1500, 1, 1]], ("timeout", "loss", 3, 1, 2500)),
        ("race/1", [[900, 0, 3], [1501, 1, 1]], ("clock", "win", 3, 1, 2500)),
        ("bids/1", [], ("timeout", "draw", 0, 0, 60_000)),
        ("bids/1", [[7, 1, 5]], ("timeout", "loss", 0, 0, 60_007)),
        ("bids/1", [[7, 1, 5], [7, 0, 6]], ("over", "win", 6, 5, 7)),
    ],
)
def test_the_outcome_is_how_a_match_ends_if_nobody_moves_again(catalog, game, moves, expected):
    end = replay(catalog[game], moves).outcome
    assert (end.ending, end.result, end.score, end.opponent_score, end.duration_ms) == expected


async def test_a_host_needs_no_rules_and_anyone_can_check_the_result(api, clock, games):
    issued = await ticket(api, "race/1")
    seen = await look(api, issued, WHOLE[:1])
    assert without(seen, "outcome") == {
        "views": [{"seat": 0, "totals": [3, 0]}, {"seat": 1, "totals": [3, 0]}],
        "view": {"seat": None, "totals": [3, 0]},
        "turn": [1],
        "over": False,
        "scores": [3, 0],
    }
    assert (await look(api, issued, [WHOLE[0], [20, 0, 1]]))["rule"] == "out_of_turn"
    resigned = await look(api, issued, [WHOLE[0], [20, 0]])
    assert (resigned["turn"], resigned["over"]) == ([], True)
    last = await look(api, issued, WHOLE)

    clock.advance(40)
    assert (await api.post("/v1/verify", submission(issued, WHOLE, AMBER, 5)))["reason"] == "bad_signature"
    accept = await api.post("/v1/verify", submission(issued, WHOLE, AMBER, 5, SLATE, 2))
    assert (accept["outcome"], accept["opponent_score"]) == (last["outcome"], 2)
    [record] = (await api.get("/v1/accepted"))["records"]
    assert run("audit", "--games", games, input=json.dumps(record)).exit_code == 0
    story = run("replay", "--games", games, "--frames", input=json.dumps(record)).stdout
    assert "the opponent plays [20, 1, 1]" in story and "a win for seat 0, 5 to 2" in story

    clock.advance(2500 + GRACE_MS)
    assert (await look(api, issued, WHOLE))["reason"] == "ticket_expired"


async def test_a_timeout_is_witnessed_only_once_it_has_come(api, clock):
    issued = await ticket(api, "race/1")
    result = submission(issued, WHOLE[:1], AMBER, 3)
    clock.advance(1009)
    assert (await api.post("/v1/witness", result))["reason"] == "too_early"
    clock.advance(1)
    assert (await api.post("/v1/witness", result))["outcome"]["result"] == "win"


async def test_a_hidden_match_keeps_each_hand_to_its_view_and_each_move_final(api, clock, games):
    issued, moves = await ticket(api, "bids/1"), [[0, 1, 77], [0, 0, 78]]
    first = await look(api, issued, [])
    assert (first["turn"], first["view"], first["outcome"]["board"]) == ([0, 1], {}, "{}")
    clock.advance(30_000)  # The host's clock stood still, and no move is late for that.
    seen = await look(api, issued, moves[:1])
    assert (seen["turn"], seen["views"][0], seen["views"][1]["bid"]) == ([0], first["views"][0], 77)
    assert_problem(await api.send("POST", "/v1/moves", {"ticket": issued["ticket"], "moves": moves[1:]}), 409)
    assert (await api.post("/v1/witness", submission(issued, moves, AMBER, 78)))["rule"] == "not_played"

    assert (await look(api, issued, moves))["scores"] == [78, 77]
    assert (await api.post("/v1/witness", submission(issued, moves, AMBER, 78)))["secret"]
    [record] = (await api.get("/v1/accepted"))["records"]
    assert run("audit", "--games", games, input=json.dumps(record)).exit_code == 0


async def test_a_ticket_needs_both_players_and_the_list_of_games_says_so(api):
    alone = await api.send("POST", "/v1/tickets", {"game": "race/1", "wallet": AMBER.address})
    assert_problem(alone, 400, "two players")
    listed = next(game for game in (await api.get("/v1/games"))["games"] if game["name"] == "race/1")
    assert (listed["players"], listed["turn_ms"]) == (2, 1000)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("export const turn", "const turn", "must export `turn`"),
        ("export const over", "const over", "must export `over`"),
        ("export const moves", "export const tick", "may not export `tick`"),
        ("[state.moves % 2]", "state.moves % 2", "`turn` gave 0 "),
        ("[state.moves % 2]", "[]", r"`turn` gave \[\]"),
        ("[state.moves % 2]", "[1, 2]", r"`turn` gave \[1, 2\]"),
        ("[state.moves % 2]", "[Math.round(Math.random())]", "may not be called in turn"),
        ("=> state.totals[seat]", "=> null", "`score` gave null for seat 0"),
    ],
)
def test_rules_that_break_the_contract_are_told_how(tmp_path, old, new, words):
    with pytest.raises((CannotLoad, GameFailed), match=words):
        (game,) = load_folders(add_game(tmp_path, "race/1", RACE.replace(old, new), players=2))
        replay(game, [])


async def test_both_clients_play_a_move(api):
    issued = await ticket(api, "race/1")
    async with VerifierClient(api.url, api.token) as client:
        seen = await client.match_move(issued["ticket"], WHOLE[:1])
        refused = await client.match_move(issued["ticket"], WHOLE[1:])
    assert (seen.turn, seen.views[1]["seat"], seen.outcome.ending) == ([1], 1, "timeout")
    assert refused.rule == "out_of_turn"
    in_node = await with_client(
        api.url, "return verifier.matchMove({ ticket, moves });", ticket=issued["ticket"], moves=WHOLE[:1]
    )
    assert in_node == await look(api, issued, WHOLE[:1])
