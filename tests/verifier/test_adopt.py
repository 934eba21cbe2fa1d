import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.manifest import read_manifest
from verifier.cli import main
from verifier.cli.adopt import advice, builds
from verifier.cli.adopt.addresses import make_relative

PAGE = '<title>Snakes &amp;\n ladders</title>\n<script src="game.js"></script>'
CALLS = "window.ranked?.score(1); window.ranked?.end();"
GAME = {"index.html": PAGE, "game.js": CALLS}


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files, folder="dist"):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    return folder


def zipped(files):
    with zipfile.ZipFile("game.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "game.zip"


def adopt(build, *options, folder="games/mine"):
    return CliRunner().invoke(main, ["adopt", build, folder, *options], catch_exceptions=False)


def page():
    root = Path("games/mine/page")
    return {path.relative_to(root).as_posix(): path.read_text() for path in root.rglob("*") if path.is_file()}


def manifest():
    return read_manifest(Path("games/mine/game.json").read_bytes())


def test_a_build_becomes_a_folder_without_its_hidden_files_and_source_maps():
    litter = dict.fromkeys((".env", ".git/config", "game.js.map", "node_modules/a/index.html"), "private")
    said = adopt(write(GAME | {"levels/1.map": "###"} | litter), "--screen", "420 X 700")

    assert (said.exit_code, page()) == (0, GAME | {"levels/1.map": "###"})
    made = manifest()
    assert (made.name, made.title, made.replay, made.screen) == (
        "mine/1",
        "Snakes & ladders",
        "page",
        (420, 700),
    )
    assert json.loads(Path("games/mine/game.json").read_text())["recorder"] == made.recorder
    assert "warning" not in said.output


@pytest.mark.parametrize(
    "files",
    [
        GAME,
        {
            "dist/index.html": PAGE,
            "dist/game.js": CALLS,
            "__MACOSX/dist/index.html": "",
            "dist/.DS_Store": "",
        },
        {"My game\\": "", "My game\\index.html": PAGE, "My game\\game.js": CALLS},
        {"./Snakes.HTML": PAGE, "./game.js": CALLS},
    ],
)
def test_a_zip_is_read_as_people_pack_it(files):
    assert (adopt(zipped(files)).exit_code, page()) == (0, GAME)


def test_one_html_file_is_a_game_and_its_neighbours_stay_behind():
    write({"snake.html": PAGE, "taxes.txt": ""})
    assert "The build has no game.js" in adopt("dist/snake.html").output
    assert page() == {"index.html": PAGE}


def test_a_game_that_is_adopted_into_its_own_folder_is_not_copied_into_itself():
    write(GAME, ".")
    assert [adopt(".").exit_code, adopt(".").exit_code, adopt("games/mine/page").exit_code] == [0, 0, 0]
    assert page() == GAME


@pytest.mark.parametrize("base", ["/", "/my-game/"])
@pytest.mark.parametrize(
    ("name", "written", "wanted"),
    [
        ("index.html", "<img src=/assets/a.png alt=a>", "<img src=./assets/a.png alt=a>"),
        (
            "assets/a.css",
            "a { background: url(/assets/a.png?v=2) }",
            "a { background: url(../assets/a.png?v=2) }",
        ),
        ("assets/a.js", 'load("/assets/a.png", "/big%20b.png")', 'load("./assets/a.png", "./big%20b.png")'),
        ("assets/a.js", "load(`/assets/hit${n}.png`)", "load(`./assets/hit${n}.png`)"),
        ("assets/a.js", 'import("/assets/a.js")', 'import("../assets/a.js")'),
        (
            "assets/a.js",
            'new URL("/assets/a.png", import.meta.url)',
            'new URL("../assets/a.png", import.meta.url)',
        ),
        (
            "assets/a.js",
            '"vite:preloadError";f=function(e){return"/"+e}',
            '"vite:preloadError";f=function(e){return new URL("../",import.meta.url)+e}',
        ),
    ],
)
def test_absolute_addresses_of_its_own_files_become_relative(base, name, written, wanted):
    files = {"index.html": "", "assets/a.js": "", "assets/a.png": "", "big b.png": ""}
    files[name] = (
        written.replace("/assets", f"{base}assets").replace("/big", f"{base}big").replace('"/"', f'"{base}"')
    )
    files["index.html"] += f'<script src="{base}assets/a.js"></script>'
    adopt(write(files))
    assert page()[name].startswith(wanted)
    assert page()["index.html"].endswith('<script src="./assets/a.js"></script>')


def test_other_text_with_a_slash_is_left_as_it_is():
    files = {
        "index.html": PAGE,
        "game.js": 'a.split("/"); b = "/10" + "/api/scores"; c = (/game.js/.test(d));',
    }
    adopt(write(files))
    assert page() == files


def test_each_file_of_another_host_and_each_missing_one_is_named_with_its_line():
    html = """<script src="https://cdn.example/phaser.js"></script>
        <link href="//fonts.example/a.css" rel="stylesheet"><a href="https://me.example">Me</a>
        <!-- <script src="https://old.example/a.js"></script> -->
        <script type="importmap">{"imports": {"three": "https://cdn.example/three.js"}}</script>
        <script src="Game.js"></script>"""
    said = adopt(write({"index.html": html, "game.js": '\nimport a from "https://cdn.example/a.js";'})).output
    warnings = [line.removeprefix("games/mine/page/") for line in said.splitlines() if "warning" in line]
    assert [line.partition(" is on another host")[0] for line in warnings] == [
        "game.js:2: warning: https://cdn.example/a.js",
        "index.html:1: warning: https://cdn.example/phaser.js",
        "index.html:2: warning: //fonts.example/a.css",
        "index.html:4: warning: https://cdn.example/three.js",
        "index.html:5: warning: The build has no Game.js. It has game.js, and case matters on a server.",
    ]


def test_it_says_which_call_is_missing_and_where_it_may_go():
    game = "function eat() {\n  this.score += 10;\n}\nfunction gameOver() {\n}\n"
    said = adopt(write({"index.html": PAGE, "game.js": game})).output
    assert ("game.js:2: this.score += 10;" in said, "game.js:4: function gameOver() {" in said) == (
        True,
        True,
    )

    said = adopt(write({"game.js": game + "(e=window.ranked)==null||e.score(1)"})).output
    assert ("ranked?.score" in said, "ranked?.end" in said) == (False, True)


def test_a_new_build_replaces_the_page_and_keeps_the_rest():
    adopt(write(GAME | {"old.png": ""}, "first"))
    edited = '{"name": "snake/3", "replay": "page",    "best": "low"}'
    write({"game.json": edited, "logs/good.json": "{}"}, "games/mine")

    assert "--name snake/4" in adopt(write(GAME)).output
    assert (page(), Path("games/mine/game.json").read_text()) == (GAME, edited)
    assert sorted(path.name for path in Path("games/mine").iterdir()) == ["game.json", "logs", "page"]

    adopt("dist", "--name", "snake/4")
    assert (manifest().name, manifest().best) == ("snake/4", "low")


@pytest.mark.parametrize(
    ("there", "cause"),
    [
        ({"game.json": '{"name": "a/1"}', "page/index.html": "mine"}, "rules of its own"),
        ({"page/index.html": "mine"}, "is there already"),
        ({"game.json": "{", "page/index.html": "mine"}, "not JSON"),
        ({"game.json": '{"name": "a/1", "replay": "page"}', "page/index.html": CALLS}, "this build has not"),
    ],
)
def test_work_that_is_in_the_folder_is_not_overwritten(there, cause):
    write(there, "games/mine")
    said = adopt(write({"index.html": PAGE}))
    assert (said.exit_code, cause in said.output, page()) == (
        1,
        True,
        {"index.html": there["page/index.html"]},
    )


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"game.js": ""}, [], "has no index.html"),
        ({"a/index.html": "", "b/index.html": ""}, [], "a/index.html and b/index.html"),
        (GAME | {"package.json": "", "build/index.html": ""}, [], "adopt game.zip/build"),
        (GAME | {"package.json": "", "game.js": 'import Phaser from "phaser";'}, [], "npm run build"),
        ({"package.json": "", "index.html": '<script type="module" src="/main.ts">'}, [], "npm run build"),
        (GAME | {"../outside.js": ""}, [], "outside its own folder"),
        (GAME | dict.fromkeys(map(str, range(20)), ""), [], "over 20 files"),
        (GAME, ["--screen", "wide"], "like 420x700"),
        (GAME, ["--screen", "9x9"], "from 64 to 4096"),
        (GAME, ["--name", "noku/1"], "of its own"),
    ],
)
def test_what_cannot_be_adopted_is_refused_with_its_cause(files, options, cause, monkeypatch):
    monkeypatch.setattr(builds, "MAX_FILES", 20)
    said = adopt(zipped(files), *options)
    assert (said.exit_code > 0, cause in said.output, Path("games").exists()) == (True, True, False)


def test_a_link_does_not_bring_in_a_file_from_outside_the_build():
    write({"notes.txt": "private"}, ".")
    Path(write(GAME), "notes.txt").symlink_to("../notes.txt")
    assert "is a link" in adopt("dist").output


def test_a_damaged_zip_is_refused_or_read_whole():
    whole = Path(zipped(GAME)).read_bytes()
    for at in range(len(whole)):
        Path("game.zip").write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        said = adopt("game.zip", folder=f"games/{at}")
        assert said.exit_code == 0 or said.output.startswith("Error: ")


PIECES = [
    *"\"'`()<>/ \n\\%",
    "<script src=",
    "url(",
    "import",
    "a.js",
    "//a.example",
    "<!--",
    "importmap",
    "ranked",
    "\xff",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_is_read_and_a_second_pass_changes_nothing(pieces):
    files = dict.fromkeys(("index.html", "a.js", "a/a.css"), "".join(pieces).encode("latin-1"))
    make_relative(files)
    assert make_relative(files) == []
    assert all(warning for _, warning in (*advice.other_hosts(files), *advice.missing_files(files)))
    assert advice.where_calls_go(files)
