"""A round that is played a move at a time."""

import json

import pytest

from tests.sandbox.games import SECRET, SEED, TALLY_JS, TALLY_WAT, assemble, module, node_answers, script
from verifier.engines.folders import GameFailed, Look

BOTH = pytest.mark.parametrize("rules", [TALLY_JS, assemble(TALLY_WAT)], ids=["javascript", "webassembly"])


@BOTH
def test_a_round_shows_after_each_move_what_a_replay_would(load, rules):
    game, log = load(rules, hidden=True), [[1, 1], [2, 1, 5], [2, 9]]
    live = game.open(SECRET)
    assert live.look() == Look(b"[0]", False, 0)
    for count, move in enumerate(log, 1):
        assert live.play([move]) is None
        outcome = game.replay(SECRET, log[:count]).outcome
        assert live.look() == Look(outcome.board.encode(), count == 3, outcome.score)


@BOTH
def test_an_illegal_move_closes_the_round(load, rules):
    live = load(rules, hidden=True).open(SECRET)
    live.play([[1, 1]])
    illegal = live.play([[2, 0]])
    assert (illegal.move, illegal.rule, illegal.board) == (1, "zero", live.look().view_json.decode())
    with pytest.raises(ValueError, match="closed"):
        live.play([[2, 1]])


@BOTH
@pytest.mark.parametrize("setup", [SEED, SECRET])
def test_an_attempt_that_is_refused_takes_back_its_draws(load, rules, setup):
    game = load(rules, hidden=setup is SECRET)
    tried, clean = game.open(setup), game.open(setup)
    for tick in range(40):
        assert tried.attempt([tick, 0]).rule == "zero"
        assert tried.attempt([tick, 1]) is clean.play([[tick, 1]]) is None
        assert tried.look() == clean.look()


def test_the_board_of_an_illegal_move_shows_nothing_that_the_move_did(load):
    live = load(script('state.n = 7; return "no"'), hidden=True).open(SECRET)
    assert live.play([[0]]).board == '{"n":0}'


def test_a_view_or_score_that_changes_the_state_changes_it_alike_everywhere(load):
    rules = script("state.n *= 3", view="state.n++", score="(state.n += 10)")
    game, log = load(rules, hidden=True), [[0]] * 5
    stepped, rebuilt = game.open(SECRET), game.open(SECRET)
    for move in log:
        stepped.play([move])
        stepped.look()
    rebuilt.play(log)
    outcome = game.replay(SECRET, log).outcome
    assert stepped.look() == rebuilt.look() == Look(outcome.board.encode(), False, outcome.score)
    assert node_answers(game, [(SECRET, log)])[0]["score"] == outcome.score


def test_a_round_whose_process_is_gone_goes_on_in_another(load):
    game = load(TALLY_JS, hidden=True)
    live, log = game.open(SECRET), [[1, 1], [2, 1, 5], [2, 9]]
    for move in log:
        game.close()
        assert live.play([move]) is None
    assert live.look().score == game.replay(SECRET, log).outcome.score


def test_rounds_that_outgrow_their_process_are_dropped_and_played_again(load):
    rules = script("state.n += move[1]", start="({ n: 0, all: new Uint8Array(30 << 20) })", view="state.n")
    game = load(rules, hidden=True)
    rounds = [game.open(SECRET) for _ in range(12)]
    for _ in range(2):
        for number, live in enumerate(rounds):
            live.play([[0, number]])
    assert [live.look().score for live in rounds] == list(range(0, 24, 2))


def test_a_log_that_was_taken_move_by_move_meets_the_cap_on_memory_too(load):
    rules = script("(state.kept ??= []).push(new Uint8Array(100 << 20)); state.n++", view="state.n")
    game = load(rules, hidden=True)
    live = game.open(SECRET)
    with pytest.raises(GameFailed, match="memory"):
        for _ in range(9):
            live.play([[0]])
    assert live.look().score == game.replay(SECRET, [[0]] * 5).outcome.score == 5


def test_a_round_without_a_view_shows_null(load):
    assert json.loads(load(module(), hidden=True).open(SECRET).look().view_json) is None
