"""Games for these tests, and Node to play them too."""

import json
import subprocess
from pathlib import Path

import msgspec

from rules import IllegalMove
from verifier.engines.folders import load_folders

SEED = {"seed": 1}
SECRET = {"secret": bytes(range(32)).hex()}

TALLY_JS = """
export const start = (setup) => ({ sum: setup.size === "large" ? 5 : 0, ticks: 0, done: false });
export function play(state, [, what = 0, more = 0]) {
  const draw = Math.floor(Math.random() * 100);
  if (what === 0) return "zero";
  state.done = what === 9;
  state.sum = (state.sum * 31 + state.ticks + Math.abs(more % 1000) + draw) % 1000003;
}
export const over = (state) => state.done || state.ticks === 50 + state.sum % 100;
export const score = (state) => (state.sum % 7 === 3 ? null : state.sum);
export const view = (state) => [state.sum % 10];
"""
TICK_JS = "export const tick = (state) => { state.ticks++; };"

TALLY_WAT = """
(import "env" "random" (func $random (result f64)))
(memory (export "memory") 1)
(data (i32.const 8) "zero\\00[0]")
(global $sum (mut i32) (i32.const 0)) (global $ticks (mut i32) (i32.const 0))
(global $done (mut i32) (i32.const 0))
(func $modulo (param i32) (result i32) (i32.rem_u (global.get $sum) (local.get 0)))
(func (export "start") (param $seed f64) (param $size i32)
  (global.set $sum (i32.mul (local.get $size) (i32.const 5))))
(func (export "play") (param $tick i32) (param $what f64) (param $more f64) (result i32) (local $draw i32)
  (local.set $draw (i32.trunc_f64_u (f64.mul (call $random) (f64.const 100))))
  (if (f64.eq (local.get $what) (f64.const 0)) (then (return (i32.const 8))))
  (global.set $done (f64.eq (local.get $what) (f64.const 9)))
  (i32.mul (global.get $sum) (i32.const 31)) (global.get $ticks) i32.add (local.get $draw) i32.add
  (i32.wrap_i64 (i64.rem_u (i64.trunc_f64_u (f64.abs (local.get $more))) (i64.const 1000))) i32.add
  (i32.const 1000003) i32.rem_u (global.set $sum)
  (i32.const 0))
(func (export "over") (result i32)
  (i32.eq (global.get $ticks) (i32.add (i32.const 50) (call $modulo (i32.const 100))))
  (global.get $done) i32.or)
(func (export "score") (result f64)
  (f64.const nan) (f64.convert_i32_u (global.get $sum))
  (i32.eq (call $modulo (i32.const 7)) (i32.const 3)) select)
(func (export "view") (result i32)
  (i32.store8 (i32.const 14) (i32.add (i32.const 48) (call $modulo (i32.const 10)))) (i32.const 13))
"""
"""The same game as `TALLY_JS`."""
TICK_WAT = '(func (export "tick") (global.set $ticks (i32.add (global.get $ticks) (i32.const 1))))'


def script(play="", *, before="", score="state.n", view="state", start="({ n: 0 })"):
    """Rules whose `play` is on line 3."""
    return (
        f"{before}\nexport const start = (setup) => {start};\n"
        f"export function play(state, move) {{ {play} }}\n"
        f"export const score = (state) => {score};\nexport const view = (state) => {view};\n"
    )


def module(play="", *, before="", score="(i32.const 0)", score_type="i32"):
    return assemble(f"""{before} (memory (export "memory") 1) (func (export "start"))
        (func $play (export "play") (param i32 i32) (result i32) {play} (i32.const 0))
        (func (export "score") (result {score_type}) {score})""")


def assemble(fields):
    command = ["wat2wasm", "-", "--enable-all", "--debug-names", "--output=/dev/stdout"]
    return subprocess.run(
        command, input=f"(module {fields})".encode(), capture_output=True, check=True
    ).stdout


def write_game(folder, rules, files=None, **manifest):
    """`rules` is JavaScript as text, or WebAssembly as bytes."""
    files = {
        "game.json": json.dumps({"name": "test/1", **manifest}),
        "rules.wasm" if isinstance(rules, bytes) else "rules.js": rules,
        **(files or {}),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def load_game(folder, rules, files=None, **manifest):
    [game] = load_folders(write_game(folder, rules, files, **manifest))
    return game


def answer(game, setup, log):
    """The sandbox's replay, in the shape of the page's."""
    played = game.replay(setup, log)
    if isinstance(played, IllegalMove):
        fields = {name: getattr(played, name) for name in ("move", "rule", "detail", "board")}
        return {"verdict": "reject", "score": None, "reason": "illegal_move", **fields}
    outcome = json.loads(msgspec.json.encode(played.outcome))
    return {"verdict": "accept", "score": played.outcome.score, "outcome": outcome, "signals": {}}


def in_node(body, given):
    """Run the body of an async function that has `loadGame` and `given`, and give what it returns."""
    runner = (Path(__file__).parents[2] / "rules" / "js" / "runner" / "index.js").as_uri()
    program = f"""import {{ json }} from "node:stream/consumers"; import {{ loadGame }} from "{runner}";
        const given = await json(process.stdin);
        console.log(JSON.stringify(await (async () => {{ {body} }})()));"""
    command = ["node", "--experimental-vm-modules", "--input-type=module", "--eval", program]
    done = subprocess.run(command, input=json.dumps(given, default=str), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def node_answers(game, cases):
    body = """const game = await loadGame(given.folder), answers = [];
        for (const [setup, log] of given.cases) answers.push(await game.replay(setup, log));
        return answers;"""
    return in_node(body, {"folder": game.folder, "cases": cases})
