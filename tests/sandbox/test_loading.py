"""Folders, imports, and a game's identity."""

import base64
import json
import subprocess

import pytest

from tests.sandbox.games import SEED, answer, assemble, module, node_answers, script, write_game
from verifier.engines.folders import CannotLoad, load_folders

IMPORTING = script("state.n += STEP", before='import { STEP } from "./lib/step.js";')
STEP = {"lib/step.js": "// How far.\nexport const STEP = `a\nb`.length;\n"}
RELAXED = "(drop (i32x4.relaxed_trunc_f32x4_s (v128.const i32x4 0 0 0 0)))"
UMD = """(function (root, make) {
  typeof exports === "object" ? (module.exports = make()) : (root.Lib = make());
})(this, () => 1);"""
ESCAPE = 'import("/game/%2e%2e/near.js")'


def refusal_of(folder):
    with pytest.raises(CannotLoad) as refusal:
        load_folders(folder)
    return str(refusal.value).removeprefix(f"{folder}").lstrip("/")


def test_a_folder_of_games_loads_each_and_passes_over_the_rest(tmp_path):
    write_game(tmp_path / "a", script(), name="2048/1")
    write_game(tmp_path / "b", module(), name="b/1")
    write_game(tmp_path / ".a.bak", "broken")
    (tmp_path / "notes").mkdir()
    (tmp_path / "README.md").touch()
    assert [game.name for game in load_folders(tmp_path)] == ["2048/1", "b/1"]
    assert [game.name for game in load_folders(str(tmp_path / "b"))] == ["b/1"]


def test_a_folder_that_is_not_whole_stops_the_start(tmp_path):
    assert "No such file" in refusal_of(tmp_path / "missing")
    assert "has a game.json" in refusal_of(tmp_path)
    first, second = write_game(tmp_path / "a", script()), write_game(tmp_path / "b", script())
    assert "Not a directory" in refusal_of(first / "game.json")
    assert refusal_of(tmp_path) == f"b/game.json: The name test/1 is in use by {first}."
    (second / "game.json").unlink()
    assert refusal_of(tmp_path).startswith("b/game.json: It cannot be read")
    (first / "rules.wasm").touch()
    assert "has both" in refusal_of(first)
    (first / "game.json").write_text('{\n"name": "a"}')
    assert refusal_of(first).startswith("game.json:2: `name` must be")


@pytest.mark.parametrize(
    ("rules", "files", "start"),
    [
        (script("let let;"), {}, "rules.js:3: The rules threw SyntaxError"),
        (IMPORTING, {"lib/step.js": "\n\nexport const = 1"}, "lib/step.js:3: The rules threw SyntaxError"),
        (IMPORTING, {"lib/step.js": "\nexport const STEP = window.x"}, "lib/step.js:2: The rules threw Ref"),
        ("\n" + IMPORTING, {"lib/step.js": ""}, "rules.js:2: The rules threw SyntaxError"),
        (IMPORTING, {"lib/step.js": "export {}".encode("utf-16")}, "lib/step.js:1: A page reads"),
        (IMPORTING, {}, 'rules.js:1: The import "./lib/step.js" names no file'),
        ("\nimport 'chess.js'", {}, 'rules.js:2: The import "chess.js" is no relative path'),
        ("import 'node:fs'", {}, 'rules.js:1: The import "node:fs" is no relative path'),
        ("import '/runner/session.js'", {}, 'rules.js:1: The import "/runner/session.js" is no relative'),
        ("import '../near.js'", {"../near.js": ""}, 'rules.js:1: The import "../near.js" is outside'),
        ("import '../game/a.js'", {"a.js": ""}, 'rules.js:1: The import "../game/a.js" is outside'),
        ("import './%2e%2e/near.js'", {"../near.js": ""}, 'rules.js:1: The import "./%2e%2e/near.js"'),
        ("import '//['", {}, 'rules.js:1: The import "//[" is no relative path'),
        (f"import './{'a' * 300}'", {}, 'rules.js:1: The import "./aaa'),
        (f"await eval({ESCAPE!r})", {"../near.js": ""}, "rules.js"),
        ("import './page/a.js'", {"page/a.js": ""}, 'rules.js:1: The import "./page/a.js" is in page/'),
        ("export const start = 1", {}, "rules.js: The rules must export `start` as a function"),
        (script(before="export const over = true"), {}, "rules.js: The rules must export `over`"),
        (b"(module)", {}, "rules.wasm: It is not in WebAssembly's binary format"),
        (module()[:-9], {}, "rules.wasm: It is no module that can run here"),
        (assemble(""), {}, "rules.wasm: It must export its memory"),
        (assemble('(memory (export "memory") 1)'), {}, "rules.wasm: The rules must export `start`"),
        (module(RELAXED), {}, "rules.wasm: It uses relaxed SIMD"),
        (module(before='(import "env" "begin" (func))'), {}, "rules.wasm: It imports env.begin"),
        (module(before='(func (export "tick") (param i32))'), {}, "rules.wasm: `tick` must take no"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) and value[:5] == "rules" else "",
)
def test_rules_that_cannot_load_give_their_file_line_and_cause(tmp_path, rules, files, start):
    assert refusal_of(write_game(tmp_path / "game", rules, files)).startswith(start)


@pytest.mark.parametrize(
    ("before", "files", "place", "advice"),
    [
        ('import lib from "./lib.js";', {"lib.js": UMD}, "rules.js:1", "lib.js is a CommonJS or UMD build"),
        ('import "./lib.js";', {"lib.js": UMD}, "lib.js:2", "lib.js is a CommonJS or UMD build"),
        ('import "./lib.js";', {"lib.js": "exports.a = 1"}, "lib.js:1", "lib.js is a CommonJS or UMD build"),
        ("const debug = process.env.DEBUG;", {}, "rules.js:1", "Rules have no `process`"),
        ('import "./Lib/Board.js";', {"lib/board.js": ""}, "rules.js:1", "case from the file, lib/board.js"),
        ('\nimport a from "./a.json" assert { type: "json" };', {"a.json": "1"}, "rules.js:2", "Write `with"),
    ],
)
def test_a_common_mistake_gets_its_place_and_its_mend(tmp_path, before, files, place, advice):
    refusal = refusal_of(write_game(tmp_path, script(before=before), files))
    assert refusal.startswith(f"{place}: ") and advice in refusal, refusal


def test_bytes_that_only_look_like_relaxed_simd_are_allowed(load):
    rules = module("(drop (i32.const 0x807d))", before=r'(data (i32.const 0) "\fd\80\02")')
    assert rules.count(b"\xfd\x80\x02") == 2
    assert load(rules).replay(SEED, [[0]]).outcome.score == 0


def test_an_edit_after_the_start_changes_no_rules(load):
    game = load(IMPORTING, STEP)
    (game.folder / "lib/step.js").write_text("export const STEP = 100;")
    assert game.replay(SEED, [[0]]).outcome.score == 3


def test_an_import_that_nothing_awaits_is_still_part_of_the_rules(load):
    files = {"a.js": 'await import("./b.js"); globalThis.n = 4', "b.js": ""}
    game = load(script(before='import("./a" + ".js");', score="n"), files)
    assert (set(game.files), game.replay(SEED, []).outcome.score) == ({"rules.js", "a.js", "b.js"}, 4)


def test_rules_may_use_webassembly_and_text_as_libraries_do(load):
    code = base64.b64encode(assemble('(func (export "seven") (result i32) (i32.const 7))')).decode()
    before = f"""const clock = typeof performance;
        const code = Uint8Array.from(atob("{code}"), (c) => c.charCodeAt());
        const {{ instance }} = await WebAssembly.instantiate(code);
        const bytes = new TextEncoder().encode("é€");"""
    view = """[clock, performance.now(), bytes instanceof Uint8Array,
        new TextDecoder().decode(bytes.subarray(2)), (1234.5).toLocaleString("de")]"""
    game = load(script(before=before, score="instance.exports.seven()", view=view))
    played = answer(game, SEED, [])
    assert (played["score"], played["outcome"]["board"]) == (7, '["undefined",0,true,"€","1234.5"]')
    assert [played] == node_answers(game, [(SEED, [])])


def test_a_link_may_not_lead_out_of_the_folder(tmp_path):
    folder = write_game(tmp_path / "game", IMPORTING, {"../shared/step.js": STEP["lib/step.js"]})
    (folder / "lib").symlink_to(tmp_path / "shared")
    assert "outside the game's folder" in refusal_of(folder)


def test_a_hidden_game_has_no_tick(load):
    for rules in (script(before="export function tick() {}"), module(before='(func (export "tick"))')):
        with pytest.raises(CannotLoad, match="hidden game may not export `tick`"):
            load(rules, hidden=True)


def test_ordinary_code_runs_unchanged(load):
    rules = """
        import { Deck } from "./cards/deck.js";
        import levels from "./levels.json" with { type: "json" };
        const { bonus } = await import("./bonus.mjs");
        export { score } from "./cards/deck.js";
        export const NAMES = ["é", "a", "B"].sort((a, b) => a.localeCompare(b));
        export const start = () => new Deck(levels.size + bonus);
        export function play(deck, move) {
          console.debug ?? fail();
          deck.before = structuredClone({ seen: new Map([[move, new Set(deck)]]), bytes: new Int8Array(2) });
          if (!(move instanceof Array && deck.before.seen instanceof Map)) return "alien";
          deck.shuffle();
        }
        export const view = (deck) => [NAMES, [...deck], Date.now(), +new Date(), typeof setTimeout];
    """
    deck = """
        import { NAMES } from "../rules.js";
        class Pile { *[Symbol.iterator]() { yield* this.cards; } }
        export class Deck extends Pile {
          #shuffles = 0n;
          constructor(size) { super(); this.cards = Array.from({ length: size }, (_, n) => n); }
          shuffle() { this.cards.sort(() => Math.random() - 0.5); this.#shuffles++; }
          get shuffles() { return Number(this.#shuffles); }
        }
        export const score = (deck) => deck?.shuffles + NAMES.length;
    """
    files = {"cards/deck.js": deck, "levels.json": '{"size": 50}', "bonus.mjs": "export const bonus = 2"}
    game = load(rules, files)
    played = answer(game, SEED, [[0], [1]])
    assert [played] == node_answers(game, [(SEED, [[0], [1]])])
    _, cards, *timeless = json.loads(played["outcome"]["board"])
    assert (played["score"], timeless) == (5, [0, 0, "undefined"])
    assert sorted(cards) == list(range(52)) != cards


def test_sorting_and_cloning_give_what_the_standard_says(load):
    view = """{
        const rows = Array.from({ length: 37 }, (_, n) => [(n * 7) % 5, n]);
        const ring = { bytes: new Uint8Array([1, 2, 3]).subarray(1), day: new Date(5) };
        const copy = structuredClone((ring.self = ring));
        ring.bytes[0] = 9;
        return [
          rows.toSorted((a, b) => a[0] - b[0]), [3, undefined, 10].sort((a, b) => a - b), [3, 10].sort(),
          [...new Int8Array([1, 3, 2]).sort((a, b) => b - a)], copy.self === copy, [...copy.bytes], +copy.day,
        ];
    }"""
    rows = sorted([n * 7 % 5, n] for n in range(37))
    board = load(script(view=view)).replay(SEED, []).outcome.board
    assert json.loads(board) == [rows, [3, 10, None], [10, 3], [3, 2, 1], True, [2, 3], 5]


@pytest.mark.slow
def test_a_library_from_npm_runs_unchanged(tmp_path, load):
    install = ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", "--prefix", tmp_path]
    subprocess.run([*install, "chess.js@1.4.0"], check=True, capture_output=True)
    rules = """
        import { Chess } from "./chess.js";
        export const start = () => new Chess();
        export const play = (chess, [, n]) => void chess.move(chess.moves()[n % chess.moves().length]);
        export const score = (chess) => chess.history().length;
        export const view = (chess) => [chess.fen(), chess.hash()];
    """
    game = load(rules, {"chess.js": (tmp_path / "node_modules/chess.js/dist/esm/chess.js").read_bytes()})
    log = [[n, n * 13] for n in range(25)]
    played = answer(game, SEED, log)
    assert played["score"] == 25
    assert [played] == node_answers(game, [(SEED, log)])


def test_the_identity_is_fixed_for_ever(load):
    assert (
        load(IMPORTING, STEP).rules_hash == "c4064eef5c3e86703c2a34c5af7c63af2bc77dc85c8be921fe3f754287577a2d"
    )


def test_what_does_not_bear_on_play_leaves_the_identity_alone(load):
    def from_windows(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    strays = {"page/main.js": "", "logs/best.json": "[]", "rules.js~": "", ".DS_Store": "", "unused.js": ""}
    games = [
        load(IMPORTING, STEP),
        load(IMPORTING, STEP | strays),
        load(from_windows(IMPORTING), {"lib/step.js": from_windows(STEP["lib/step.js"])}),
        load(IMPORTING, STEP, title="New" * 20, unit="ms", best="low", max_moves=6000, work=1.0),
    ]
    assert len({game.rules_hash for game in games}) == 1
    assert set(games[1].files) == {"rules.js", "lib/step.js"}


def test_all_that_bears_on_play_changes_the_identity(load):
    manifests = [
        *({name: 100} for name in ("ticks_per_s", "clock_ms", "max_moves", "move_numbers", "work")),
        *({name: True} for name in ("real_time", "hidden")),
        *({"options": {"size": words}} for words in (["a", "b"], ["b", "a"])),
        {},
    ]
    games = [
        *(load(IMPORTING, STEP, **manifest) for manifest in manifests),
        load(IMPORTING, {"lib/step.js": "export const STEP = 4"}),
        load(IMPORTING + ";", STEP),
        load(module()),
        load(module("nop")),
    ]
    assert len({game.rules_hash for game in games}) == len(games)
