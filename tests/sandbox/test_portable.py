"""Rules are rewritten to mean the same everywhere, and keep their meaning otherwise."""

import json
import random

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from rules.portable import portable_module
from tests.sandbox.games import SEED, answer, in_node, script
from verifier.cli import main

PLACES = """
    class Base { get up() { return 3; } set up(value) { seen.push(value); } }
    class Box extends Base {
      #own = 2;
      raise() { return [(this.#own **= 3), (super.up **= 2), (super["up"] **= 3), this.#own]; }
    }
    function* later() { const o = { n: 2 }; o.n **= yield; return o.n; }
    const seen = [], note = (value) => (seen.push(value), value), list = [2, 3, 4];
    let at = 0, x = 2, Math = "shadowed"
    list[at++] **= 2
    note(list)[note(0), note(1)] **= note(2);
    (x) **= x **= 2; ((list /* ** */ .
      length)) **= 1;
    const steps = later(); steps.next();
    const result = [new Box().raise(), steps.next(5).value, list, at, x, seen,
      `${2n ** 70n}`, "a ** b", /[**]/ + "",
      2 ** 3 ** 2, (-2) ** 3, 2 ** -1, "3" ** "2", (function () { return(x)**2 })()];
"""


def view_of(game):
    return json.loads(game.replay(SEED, []).outcome.board)


def natively(code):
    return in_node("return (0, eval)(given);", f'"use strict"; {code}')


def test_the_operator_gives_what_the_runners_pow_gives(load):
    view = """Array.from({ length: 500 }, (_, n) => {
      const [a, b] = [1 + n / 7, n / 13 - 9], box = { a };
      let c = a;
      return new Set([a ** b, (c **= b), (box.a **= b), Math.pow(a, b)]).size;
    })"""
    assert set(view_of(load(script(view=view)))) == {1}


def test_a_second_rewriting_changes_nothing():
    once = portable_module("a.js", PLACES.encode())
    assert portable_module("a.js", once) == once != PLACES.encode()


def test_every_kind_of_target_is_evaluated_once_and_in_order(load):
    assert view_of(load(script(before=PLACES, view="result"))) == natively(f"{PLACES}; result")


def random_expression(chance, depth=4):
    if not depth:
        return chance.choice(["1", "2", "a", "o.b", "o?.b", "o['b']", "f()", "a++", "--a", "new Number(2)"])
    left, right = (random_expression(chance, chance.randrange(depth)) for _ in range(2))
    forms = ["{} ** {}", "({})**{}", "{} ** -{}", "{} * {}", "{} + {}", "{} % {}", "-({}) + {}", "{} < {}"]
    return chance.choice([*forms, "(a **= {}, {})", "({} ? {} : 2)", "(o.b **= {}) | {}"]).format(left, right)


def test_random_expressions_keep_their_grouping():
    chance = random.Random(0)
    cases = [
        f"let a = 2, o = {{ b: 3 }}, f = () => 2; [{random_expression(chance)}, a, o.b]" for _ in range(1500)
    ]
    pairs = [[case, portable_module("a.js", case.encode()).decode()] for case in cases]
    body = """const run = (code) => { try { return String((0, eval)(code)); } catch (e) { return e.name; } };
        return given.map(([plain, rewritten]) => [plain, run(plain), run(rewritten)]);"""
    valid = [one for one in in_node(body, pairs) if one[1] != "SyntaxError"]
    assert len(valid) > 1000
    assert [one for one in valid if one[1] != one[2]] == []
    assert all(
        rewritten.count("**") <= 1 for plain, rewritten in pairs if plain in {one[0] for one in valid[:200]}
    )


@given(
    st.lists(st.sampled_from([*"()[].,;'`/\n", "**", "**=", "a", "super", "import", '"./a.json"', " from "]))
)
def test_any_text_is_rewritten_without_an_error_and_keeps_its_lines(pieces):
    source = "".join(pieces).encode()
    assert portable_module("a.js", source).partition(b"\n;function ranked$")[0].count(b"\n") == source.count(
        b"\n"
    )


@pytest.mark.parametrize(
    ("source", "rewritten"),
    [
        ('import a from "./a.json";', 'import a from "./a.json" with { type: "json" };'),
        ("export { default } from './a.json'", "export { default } from './a.json' with { type: \"json\" }"),
        ('await import("./a.json")', 'await import("./a.json", { with: { type: "json" } })'),
        ('var root = free || Function("return this")();', "var root = free ||  globalThis;"),
        ("(new Function('return this;')())", "( globalThis)"),
        ('import a from "./a.json" with { type: "json" };', None),
        ('var globalThis = Function("return this")();', None),
        ('/** a ** b */ Function("return this.n")()', None),
    ],
)
def test_what_a_page_would_refuse_is_rewritten(source, rewritten):
    assert portable_module("a.js", source.encode()).decode() == (rewritten or source)


def test_a_copy_for_pages_plays_as_the_verifier_does(load, tmp_path):
    before = 'import steps from "./data/steps.json";'
    game = load(
        script(before=before, view="steps.map((n) => (1 + n / 7) ** (n / 13))"),
        {"data/steps.json": str([*range(200)])},
    )
    assert CliRunner().invoke(main, ["copy-rules", str(game.folder), str(tmp_path / "copy")]).exit_code == 0
    body = "return (await loadGame(given)).replay({ seed: 1 }, []);"
    assert in_node(body, tmp_path / "copy") == answer(game, SEED, []) != in_node(body, game.folder)
    refused = CliRunner().invoke(main, ["copy-rules", str(game.folder), str(game.folder)])
    assert "could overwrite the game" in refused.output
