"""The contract, in both languages, in the sandbox and in Node."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from rules import BadSetup, Frame, Outcome
from tests.sandbox.games import (
    SECRET,
    SEED,
    TALLY_JS,
    TALLY_WAT,
    TICK_JS,
    TICK_WAT,
    answer,
    assemble,
    load_game,
    module,
    node_answers,
    script,
)
from verifier.engines.folders import GameFailed

TALLY = {"ticks_per_s": 60, "clock_ms": 2010, "move_numbers": 3, "options": {"size": ["small", "large"]}}
"""Its clock ends at tick 120."""
TRACE = """
    export const start = () => ({ calls: ["start"], done: false });
    export const play = (state, move) => { state.calls.push(`play${move[0]}`); state.done = move[1] === 1; };
    export const tick = (state) => { state.calls.push("tick"); };
    export const over = (state) => { state.calls.push("?"); return state.done; };
    export const score = (state) => state.calls.push("score");
    export const view = (state) => state.calls.join(" ");
"""


@pytest.fixture(scope="module", params=["javascript", "webassembly"])
def tally(request, tmp_path_factory):
    rules = TALLY_JS if request.param == "javascript" else assemble(TALLY_WAT)
    return load_game(tmp_path_factory.mktemp("tally"), rules, **TALLY)


def test_each_tick_plays_its_moves_and_then_ticks_until_the_clock_ends(load):
    outcome = load(TRACE, ticks_per_s=60, clock_ms=60).replay(SEED, [[0], [2], [2]]).outcome
    assert json.loads(outcome.board) == "start ? play0 ? tick ? tick ? play2 ? play2 ? tick ? score"
    assert (outcome.ending, outcome.duration_ms) == ("clock", 50)


def test_no_tick_follows_the_end(load):
    outcome = load(TRACE, ticks_per_s=60).replay(SEED, [[1, 1]]).outcome
    assert outcome == Outcome(7, 0, "win", "over", 16, (), '"start ? tick ? play1 ? score"')


def test_without_tick_a_game_lasts_until_its_last_move(tally):
    stopped, over = (tally.replay(SEED, [[3, 1], [119, last]]).outcome for last in (1, 9))
    assert (stopped.ending, stopped.duration_ms, over.ending) == ("stopped", 1983, "over")


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ([], "bad_shape"),
        ([-1, 1, 1, 1], "bad_shape"),
        ([-1, 2**53], "bad_shape"),
        ([5, -(2**53)], "bad_shape"),
        ([2**64 + 5, 1], "bad_shape"),
        pytest.param([5, 10**4000], "bad_shape", id="vast number"),
        pytest.param([5] * 500_000, "bad_shape", id="vast move"),
        ([-1, 1], "outside_clock"),
        ([120, 1], "outside_clock"),
        ([2**32 + 5, 1], "outside_clock"),
        ([4, 1], "out_of_order"),
        ([5, 0, 2**53 - 1], "game_over"),
    ],
)
def test_the_verifier_refuses_a_move_before_the_game_sees_it(tally, move, rule):
    illegal = tally.replay(SEED, [[5, 1], [5, 9], move, []])
    assert (illegal.move, illegal.rule) == (2, rule)
    assert illegal.board == tally.replay(SEED, [[5, 1], [5, 9]]).outcome.board


def test_a_null_score_is_a_missing_move(load):
    for rules in (script(score="null"), module(score="(f64.const nan)", score_type="f64")):
        illegal = load(rules).replay(SEED, [[0], [1]])
        assert (illegal.move, illegal.rule) == (2, "unfinished")


@pytest.mark.parametrize("score", ["1.5", "2 ** 53", "NaN", "undefined", '"7"', "7n", "Promise.resolve(7)"])
def test_a_score_that_is_no_whole_number_fails(load, score):
    with pytest.raises(GameFailed, match="`score` gave") as failure:
        load(script(score=score)).replay(SEED, [])
    assert failure.value.kind == "answer"


def test_a_score_reaches_as_far_as_a_page_counts_exactly(load):
    lowest = 1 - 2**53
    for rules in (script(score=lowest), module(score=f"(i64.const {lowest})", score_type="i64")):
        assert load(rules).replay(SEED, []).outcome.score == lowest
    with pytest.raises(GameFailed, match="`score` gave"):
        load(module(score=f"(i64.const {lowest - 1})", score_type="i64")).replay(SEED, [])


def test_a_rule_is_cut_short_and_can_be_sent(load):
    rule = load(script(r'return "\ud800" + "x".repeat(1e6)')).replay(SEED, [[0]]).rule
    assert rule == "\ufffd" + "x" * 63


def random_log(chance):
    log, tick = [], 0
    for _ in range(chance.randrange(12)):
        tick += chance.choice([0, 1, 1, 3, 7, 12, 25] * 4 + [-2])
        move = [tick, chance.choice([1, -4, 2**40] * 8 + [0, 9]), chance.randint(1 - 2**53, 2**53 - 1), 1]
        log.append(move[: chance.choice([2, 3] * 30 + [0, 1, 4])])
    return log


@pytest.mark.parametrize("kind", ["turns", "ticks", "hidden"])
def test_both_languages_give_the_same_answers_in_the_sandbox_and_in_node(load, kind):
    chance, hidden = random.Random(kind), kind == "hidden"
    ticks = kind == "ticks"
    games = [
        load(rules, **TALLY, hidden=hidden)
        for rules in (TALLY_JS + TICK_JS * ticks, assemble(TALLY_WAT + TICK_WAT * ticks))
    ]
    cases = []
    for _ in range(200):
        source = {"secret": chance.randbytes(32).hex()} if hidden else {"seed": chance.getrandbits(32)}
        cases.append((source | {"size": chance.choice(["small", "large", None])}, random_log(chance)))

    expected = [answer(games[0], *case) for case in cases]
    assert [answer(games[1], *case) for case in cases] == expected
    assert [node_answers(game, cases) for game in games] == [expected, expected]
    assert {one.get("rule") or one["outcome"]["ending"] for one in expected} == {
        *("bad_shape", "outside_clock", "out_of_order", "game_over", "unfinished", "zero"),
        *("over", "clock" if ticks else "stopped"),
    }


def test_the_longest_log_fits_the_default_caps_and_its_moves_are_all_counted(load):
    log = [[tick, 1] for tick in range(200_000)]
    assert load(script("state.n += move[1]"), max_moves=200_000).replay(SEED, log).outcome.score == 200_000
    for rules in (script(), module()):
        illegal = load(rules, max_moves=200_000).replay(SEED, [*log[:199_999], [0]])
        assert (illegal.move, illegal.rule) == (199_999, "out_of_order")


def test_every_replay_has_a_fresh_copy_of_the_rules_in_any_thread(load):
    files = {
        "count.js": "let n = 0; export const next = () => ++n + (globalThis.n = (globalThis.n ?? 0) + 1)"
    }
    game = load(script("state.n = next()", before='import { next } from "./count.js"'), files)
    with ThreadPoolExecutor(4) as threads:
        scores = threads.map(lambda n: game.replay(SEED, [[0]] * n).outcome.score, range(200))
    assert list(scores) == [2 * n for n in range(200)]
    assert [one["score"] for one in node_answers(game, [(SEED, [[0]])] * 2)] == [2, 2]


def test_a_setup_has_defaults_and_allowed_words(tally):
    assert [(field.name, field.drawn) for field in tally.setup_fields] == [("size", False), ("seed", True)]
    assert tally.make_setup({}, 7) == {"size": "small", "seed": 7}
    assert tally.make_setup({"size": "Large", "seed": 0}, 7) == {"size": "large", "seed": 0}
    for asked, named in [({"size": "vast"}, "small, large"), ({}, "seed"), ({"seed": 2**32}, "seed")]:
        with pytest.raises(BadSetup, match=named):
            tally.make_setup(asked, None)


def test_the_rules_see_their_own_fields_in_one_order_and_never_the_secret(load):
    rules, options = script(start="({ n: 0, setup })", view="state.setup"), {"b": ["x"], "a": ["y"]}
    for hidden, board in [(False, '{"b":"x","a":"y","seed":1}'), (True, '{"b":"x","a":"y"}')]:
        game = load(rules, options=options, hidden=hidden)
        setup = (SECRET if hidden else SEED) | {"a": "y", "ticket": "t"}
        assert game.replay(setup, []).outcome.board == board
        assert node_answers(game, [(setup, [])])[0]["outcome"]["board"] == board


def test_a_hidden_game_takes_a_secret_and_no_seed(load):
    game = load(script(), hidden=True)
    assert (game.setup_fields, game.make_setup({}, 7)) == ((), {})
    for setup in ({}, {"secret": "ab"}, SECRET | SEED):
        with pytest.raises(BadSetup):
            game.replay(setup, [])


def test_frames_show_each_legal_move(tally):
    log = [[3, 1], [6, 1], [7, 0]]
    boards = [answer(tally, SEED, [*log[:count], []])["board"] for count in (1, 2)]
    expected = [Frame(50, "player", (3, 1), boards[0]), Frame(100, "player", (6, 1), boards[1])]
    assert tally.replay(SEED, log, frames=True).frames == expected


def test_frames_are_bounded_and_change_no_result(load):
    game = load(script(view='(state.n++, "x".repeat(100_000))'))
    log = [[0]] * 100
    played = game.replay(SEED, log, frames=True)
    assert (len(played.frames), played.outcome) == (20, game.replay(SEED, log).outcome)
    assert len(load(module()).replay(SEED, [[0]] * 3000, frames=True).frames) == 2000
