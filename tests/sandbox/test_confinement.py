"""Rules reach no file, network, variable or clock, and leave nothing behind, even outside their context."""

import json
import socket
import subprocess

import pytest
from deno import find_deno_bin

from tests.sandbox.games import SEED, script
from verifier.engines.sandbox.process import DENO_ARGUMENTS, DENO_VARIABLES

# Each of these is an object of the process's own realm.
OUTSIDE = """
    const thrownBy = (call) => { try { call(); } catch (error) { return error; } };
    const outside = () => [
      Math.sin, Math.random, structuredClone, [].sort, atob,
      new TextDecoder(), new TextEncoder().encodeInto("a", new Uint8Array(1)),
      thrownBy(() => Math.sin(1n)), WebAssembly.compile,
    ];
"""
REACHABLE = """
    function reachable() {
      const Outer = Math.sin.constructor, OuterObject = Object.getPrototypeOf(Outer.prototype).constructor;
      const list = OuterObject.keys({});
      const found = new Set([...outside(), list, list.values(), list.values().map(String)]);
      const text = OuterObject("a");
      found.add(text).add(text[Symbol.iterator]()).add(text.matchAll("a"))
        .add(list.constructor.fromAsync([]));
      for (const value of found) {
        if (Object(value) !== value) continue;
        found.add(Object.getPrototypeOf(value));
        for (const key of Reflect.ownKeys(value)) {
          const { value: held, get, set } = Object.getOwnPropertyDescriptor(value, key);
          found.add(held).add(get).add(set);
        }
      }
      return [...found].filter((value) => Object(value) === value);
    }
"""


def view_of(game):
    return json.loads(game.replay(SEED, [[0]]).outcome.board)


def test_the_rules_have_no_way_in_to_the_machine(load):
    names = (
        "Deno process require fetch setTimeout queueMicrotask performance Intl Temporal WeakRef Atomics gc"
    )
    view = f"[{json.dumps(names.split())}.filter((name) => globalThis[name]), Date.now(), Date()]"
    assert view_of(load(script(view=view))) == [[], 0, "Thu, 01 Jan 1970 00:00:00 GMT"]


def test_code_that_has_left_its_context_can_run_no_code_there(load):
    view = """outside().map((one) => {
      const Outer = typeof one === "function" ? one.constructor : one.constructor.constructor;
      return [Outer === Function, thrownBy(() => Outer("return Deno"))?.name];
    })"""
    assert {tuple(one) for one in view_of(load(script(before=OUTSIDE, view=view)))} == {(False, "EvalError")}


def test_nothing_that_rules_can_reach_keeps_a_mark_for_the_next_replay(load):
    play = """const all = reachable();
        state.n = all.length;
        state.marked = all.filter((one) => Object.hasOwn(one, "mark")).map(String);
        for (const one of all) Reflect.defineProperty(one, "mark", { value: 1 });"""
    game = load(script(play, before=OUTSIDE + REACHABLE))
    first, second = view_of(game), view_of(game)
    assert first == second and first["marked"] == [] and first["n"] > 200


@pytest.mark.parametrize("module", ["node:process", "node:fs", "data:text/javascript,export default 1"])
def test_an_import_with_no_importer_gets_nothing(load, module):
    before = f"""let got = "nothing";
        Promise.resolve('import("{module}")').then(eval).then(() => (got = "a module"), () => {{}});
        await import("./empty.js");"""
    assert view_of(load(script(before=before, view="got"), {"empty.js": ""})) == "nothing"


def test_a_stack_trace_gives_away_no_object_of_the_process(load):
    play = """Error.prepareStackTrace = (_, frames) =>
          frames.flatMap((frame) => [frame.getThis(), frame.getFunction()]);
        state.n = new Error().stack.filter(Boolean).length;"""
    assert view_of(load(script(play))) == {"n": 0}


def test_a_promise_that_a_replay_leaves_behind_never_runs(load):
    game = load(script("Promise.resolve().then(() => { for (;;); }); Promise.reject(); state.n++"), work=0.05)
    assert [view_of(game) for _ in range(3)] == [{"n": 1}] * 3


def test_the_process_itself_is_refused_files_variables_connections_and_programs(tmp_path):
    secret, program = tmp_path / "secret", tmp_path / "program.js"
    secret.write_text("kept")
    with socket.create_server(("127.0.0.1", 0)) as server:
        program.write_text(f"""const tries = [
            () => Deno.readTextFile("{secret}"), () => Deno.writeTextFile("{secret}", "lost"),
            () => Deno.env.get("TZ"),
            () => Deno.connect({{ hostname: "127.0.0.1", port: {server.getsockname()[1]} }}),
            () => new Deno.Command("/bin/true").output(),
        ];
        for (const one of tries)
            console.log(await Promise.try(one).then(() => "allowed", (error) => error.name));""")
        printed = subprocess.check_output(
            [find_deno_bin(), *DENO_ARGUMENTS, program], env=DENO_VARIABLES, text=True
        )
    assert (printed.split(), secret.read_text()) == (["NotCapable"] * 5, "kept")
