"""No game can hurt another."""

import pytest

from tests.sandbox.games import SEED, module, script
from verifier.engines.folders import MEMORY_CAP_BYTES, CannotLoad, GameFailed

SPIN = "for (let n = 0; n < 5e6; n++) state.n = (state.n * 31 + n) % 1000003;"
"""Some tens of milliseconds."""
VIEW_AT_8 = '(func (export "view") (result i32) (i32.const 8))'


def failure_of(game, log=([0, 1],), **ticket):
    with pytest.raises(GameFailed) as failure:
        game.replay(SEED, log, **ticket)
    return failure.value


@pytest.mark.parametrize(
    ("play", "kind"),
    [
        ("for (;;);", "work"),
        ("for (;;) try { for (;;); } catch {}", "work"),
        ('/(a+)+$/.test("a".repeat(50) + "b")', "work"),
        ("for (const list = []; ; ) list.push(new Uint8Array(1e6))", "memory"),
        ("for (const list = []; ; ) list.push(Array(1e6).fill(0.5))", "memory"),
        ("state.all = new Uint8Array(520 << 20)", "memory"),
        ('for (let text = "x"; ; ) text += text', "memory"),
        ("(function deeper() { deeper(); })()", "stack"),
        ("const list = [1]; list.forEach(function deeper() { list.forEach(deeper); })", "stack"),
        ('JSON.stringify(JSON.parse("[".repeat(1e6) + "]".repeat(1e6)), (_, x) => x)', "stack"),
        ("throw null", "threw"),
        ("throw Object.create(null)", "threw"),
        ("throw { toString() { for (;;); } }", "work"),
    ],
)
def test_javascript_that_runs_away_fails_that_replay_alone(load, play, kind):
    game = load(script(f"if (move[1]) {{ {play} }} state.n++"), work=0.05 if kind == "work" else 5)
    assert failure_of(game).kind == kind
    assert game.replay(SEED, [[0, 0]]).outcome.score == 1


@pytest.mark.parametrize(
    ("play", "kind"),
    [
        ("(loop (br 0))", "work"),
        ("(loop (memory.fill (i32.const 0) (i32.const 0) (i32.const 65536)) (br 0))", "work"),
        ("(loop (drop (memory.grow (i32.const 9000))))", "memory"),
        ("(drop (call $play (i32.const 0) (i32.const 1)))", "stack"),
        ("unreachable", "threw"),
        ("(drop (i32.load (i32.const -1)))", "threw"),
    ],
)
def test_webassembly_that_runs_away_fails_that_replay_alone(load, play, kind):
    game = load(module(f"(if (local.get 1) (then {play}))"), work=0.05 if kind == "work" else 5)
    assert failure_of(game).kind == kind
    assert game.replay(SEED, [[0, 0]]).outcome.score == 0


def test_a_throw_gives_its_file_and_line_on_one_short_line(load):
    files = {
        "lib/a b.js": '\nexport function fail() { throw new RangeError("far\\n\\x1b" + "x".repeat(1e5)); }'
    }
    failure = failure_of(load(script("fail()", before='import { fail } from "./lib/a%20b.js";'), files))
    assert (failure.kind, failure.file, failure.line) == ("threw", "lib/a b.js", 2)
    assert failure.cause.startswith("The rules threw RangeError: far ?x")
    assert failure.cause.endswith("x (lib/a b.js:2).") and len(failure.cause) < 300


@pytest.mark.parametrize("fault", ["const far = window;", "if (state.far.away) return;", "state.far();"])
def test_a_missing_name_is_found_on_its_own_line(load, fault):
    assert failure_of(load(script(f"state.n++;\n\n{fault}"))).line == 5


def test_a_trap_gives_its_function(load):
    assert (
        "'play': divide by zero"
        in failure_of(load(module("(drop (i32.div_u (i32.const 1) (local.get 0)))"))).cause
    )


@pytest.mark.parametrize(
    "rules",
    [
        script(view='"é".repeat(70_000)'),
        module("(memory.fill (i32.const 8) (i32.const 0x5b) (i32.const 60000))", before=VIEW_AT_8),
        module(before='(func (export "view") (result i32) (i32.const -1))'),
    ],
    ids=["long", "unclosed", "outside memory"],
)
def test_a_view_that_cannot_be_sent_fails(load, rules):
    assert failure_of(load(rules)).kind == "answer"


@pytest.mark.parametrize(
    "rules",
    [
        script(before="for (const list = []; ; ) list.push(new Uint8Array(1e6));"),
        script(before="await new Promise(() => {});"),
        module(before="(func $forever (loop (br 0))) (start $forever)"),
        module(before='(func (export "_initialize") unreachable)'),
        script(before="for (;;) await 0;"),
    ],
    ids=["memory", "waiting", "work", "trap", "promises"],
)
def test_rules_that_never_finish_loading_stop_the_start(load, rules):
    with pytest.raises(CannotLoad):
        load(rules, work=0.01)


def test_calls_may_nest_deeper_than_in_a_browser(load):
    rules = script("const down = (n) => (n ? down(n - 1) + 1 : 0); state.n = down(move[1]);")
    assert load(rules).replay(SEED, [[0, 20_000]]).outcome.score == 20_000


def test_a_replay_may_take_as_long_as_it_has_played_and_no_longer_than_its_ticket_has_lived(load):
    game = load(script(SPIN), work=0.05, ticks_per_s=1)
    moves = int(0.8 / (game.measure(SEED, [[0]] * 3).cpu_s / 3))
    slow, hasty = [[10 * n] for n in range(1, moves)], [[0]] * 10 * moves
    assert game.measure(SEED, slow, age_ms=3_600_000).cpu_s > game.call_limit_s + 0.2
    assert "the replay took over 0.1 s" in failure_of(game, hasty).cause
    assert "the replay took over 0.15 s" in failure_of(game, [[3000]] * 10 * moves, age_ms=1000).cause


def test_one_call_has_its_own_limit_however_long_the_round(load):
    game = load(script("for (;;);"), work=0.1)
    assert "One call into the rules took over 0.2 s" in failure_of(game, [[3_000_000]]).cause


def test_ticks_count_as_played(load):
    game = load(
        script(before=f"export function tick(state) {{ {SPIN} }}"), work=0.1, ticks_per_s=1, clock_ms=30_000
    )
    assert game.replay(SEED, []).outcome.duration_ms == 30_000


def test_nearly_all_of_the_memory_cap_is_the_games_to_use_again_and_again(load):
    game = load(
        script("state.all = new Uint8Array(500 << 20).fill(1)", score="state.all.length", view="0"), work=5
    )
    for _ in range(3):
        measured = game.measure(SEED, [[0]])
        assert measured.played.outcome.score == 500 << 20
        assert measured.memory_bytes <= MEMORY_CAP_BYTES
