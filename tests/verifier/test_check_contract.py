"""`verifier check` on rules that load, and do not do what their author meant. `play` is on line 3."""

import re

import pytest
from click.testing import CliRunner

from tests.sandbox.games import write_game
from tests.shipping.commands import run
from tests.support.js_tools import js_tool
from verifier.cli import main

PLAY = "export function play(state, [, n]) {{\n{}\n}}"
SOUND = PLAY.format('if (!(n >= 0 && n < 4)) return "no"; state.total += n; state.made++;')


def rules(play=SOUND, more="", start="({ total: 0, made: 0 })"):
    return (
        f"export const start = () => {start};\n"
        "export const over = (state) => state.made === 6, score = (state) => state.total ?? 0;\n"
        f"{play}\n{more}"
    )


@pytest.fixture
def findings(tmp_path, monkeypatch):
    """Gives the errors and warnings, having held the exit code to them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def check(code, files=None):
        write_game(tmp_path, code, files, max_moves=40, clock_ms=5000, ticks_per_s=10)
        done = CliRunner().invoke(main, ["check", "--rounds", "2"], catch_exceptions=False)
        found = re.findall(r"^(?:Error: .*|.*: (?:error|warning): .*)$", done.output, re.MULTILINE)
        assert done.exit_code == any(": warning: " not in each for each in found), done.output
        return found

    return check


def refusing(answer, otherwise=""):
    return PLAY.format(
        f"if (!(n >= 0 && n < 4)) return {answer};\nstate.total += n; state.made++; {otherwise}"
    )


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        (rules(SOUND.replace("function", "async function")), 3, "`play` is async.* Take out `async`"),
        (rules(SOUND.replace("function", "function*")), 3, "`play` is a generator"),
        (rules(start="Promise.resolve({})"), 1, "`start` gives a promise"),
        (rules(more="const look = async () => 1;\nexport { look as view };"), 6, "`view` is async"),
        (rules(refusing("false", "return true;")), 4, '`play` gives false .* `return "occupied"`'),
        (rules(refusing("-1", "return 0;")), 4, "`play` gives -1"),
        (rules(refusing('new Error("no")')), 4, "`play` gives an object"),
        (rules(PLAY.format("return { ...state, total: state.total + 1 };")), 3, "`play` gives a new state"),
        (rules(PLAY.format("state.made++; return { ...state, total: 1 };")), 3, "`play` gives a new state"),
        (rules(PLAY.format("return state + 1;"), start="0"), 3, "`play` gives a new state"),
        (rules(more="export const tick = (state) => ({ ...state, total: 9 });"), 6, "`tick` gives a new"),
        (rules(more='export const view = () => new Function("return 1")();'), 6, "runs `eval` or `new"),
        (rules(more='eval("1");'), 6, "runs `eval` or `new Function`"),
        (
            rules(more='\ntypeof window !== "undefined" && window.navigator.language;'),
            7,
            "In a page.*Take out",
        ),
        (rules(more="export const view = () => typeof document;"), 6, "A page and the verifier differ"),
        (rules().replace("state.total ?? 0", "0.5"), 2, "`score` gave 0.5"),
    ],
)
def test_a_slip_fails_with_its_file_its_line_and_the_mend(findings, code, line, words):
    (error,) = [each for each in findings(code) if ": error: " in each]
    assert re.match(f"rules.js:{line}: error: .*{words}", error)


@pytest.mark.parametrize(
    "code",
    [
        rules("export const play = (state, [, n]) => (state.total += n > 0 && n < 4 ? n : 0);"),
        rules(refusing('"no"', "return state;")),
        rules(refusing('"no"', "return { ...state };")),
        rules(refusing('"no"', "return true;")),
        rules(refusing('"no"', "return n > 9 && 'never';")),
        rules("let made = 0;\n" + PLAY.format("made++; return false;"), "export const view = () => made;"),
        rules(more="export const tick = (state) => ({ hit: state.total++ });"),
        rules(more='try { new Function(""); } catch {} Function("return this")().Math;'),
        rules(more='export const view = () => (() => {}) instanceof Function && eval.name !== "";'),
    ],
)
def test_answers_that_do_no_harm_pass(findings, code):
    assert findings(code) == []


def test_a_slip_in_an_imported_file_is_found_there(findings):
    files = {"parts/play.js": f"// Moves.\n{refusing('false')}"}
    (error,) = findings(rules('export { play } from "./parts/play.js";'), files)
    assert error.startswith("parts/play.js:3: error: `play` gives false")


def test_a_library_gets_a_warning_only_for_what_play_uses(findings):
    library = """const loadedAt = Date.now();
        export const later = (work) => setTimeout(work) + setTimeout(work) + performance.now();
        export const now = () => Date.now();
        if (typeof document !== "undefined") document.createElement("canvas").getContext("2d");
    """
    imports = 'import { now } from "./library.js";'
    assert findings(rules(more=imports), {"library.js": library}) == []
    (warning,) = findings(rules(more=f"{imports} export const view = now;"), {"library.js": library})
    assert warning.startswith("library.js:3: warning: `Date`")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ("export function tick(): void { total += i32(Math.random()); }", "Call random\\(\\) instead"),
        ('export function view(): string { return "{}"; }', "String.UTF8.encode"),
        (
            'function refuse(): usize { return changetype<usize>("too_big"); }',
            'reads "t".*String.UTF8.encode',
        ),
        ("const big = new Uint8Array(34 << 20); big.fill(1);", None),
    ],
)
def test_assemblyscript_gets_the_line_of_its_source(findings, tmp_path, slip, words):
    source = f"""let total = 0;
        {slip}
        export function start(): void {{}}
        export function play(tick: i32, n: i32): usize {{ return n > 3 ? refuse() : (total++, 0); }}
        export function score(): i32 {{ return total; }}
        {"" if "refuse" in slip else "function refuse(): usize { return 0; }"}
    """
    (tmp_path / "assembly").mkdir()
    (tmp_path / "assembly/rules.ts").write_text(source)
    run(js_tool("asc"), "assembly/rules.ts", "--outFile", "rules.wasm", "--runtime", "stub", cwd=tmp_path)
    found = findings((tmp_path / "rules.wasm").read_bytes())
    assert [bool(re.search(f"assembly/rules.ts:2: .*{words}", each)) for each in found] == [True] * bool(
        words
    )
