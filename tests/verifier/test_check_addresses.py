"""`verifier check` names the addresses in a page that will give a 404."""

import re
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from tests.support.folders import add_game
from verifier.cli.check.addresses import report_missing_files
from verifier.cli.check.report import Report
from verifier.engines.folders import load_folders

PAGE = {
    "index.html": """\ufeff<!doctype html>\r
        <script type="importmap">{"imports": {"three": "./lib/three.js", "lib/": "./lib/"}}</script>
        <script type="module" src="/assets/main.js"></script><script src="assets/main.js?v=2"></script>
        <link rel="stylesheet" href="assets/style.css"><link rel="icon" href="data:,"><a href="#top"></a>
        <img src="Art/a%20b.png"><img src="art/a%20b.png"><img src="https://cdn.example/a.png"><img src="//[">
        <a href="boards"></a><a href="../../../games"></a><a href="help"></a><!-- <img src="old.png"> -->
        <script>fetch(".env"); fetch("rules/rules.js"); fetch(`level${1}.json`)</script>""",
    "assets/main.js": """import "/sdk.js"; import "three"; import "../rules/game.json";
        import "../../rules.js"; // import "./old.js";
        new URL("style.css", import.meta.url); new URL("a.wasm", import.meta.url);
        new Audio("art/hit.ogg"); load("ART/a b.png"); load("version.txt");""",
    "assets/style.css": """/* url(old.png) */ a { background: url("../art/a b.png") }
        b { background: url(sky.png), url(data:image/png;base64,AA==) }""",
    "help/index.html": '<base href="../"><img src="art/a b.png"><p style="background: url(paper.png)">',
    "unused.js": 'import "./nothing.js";',
    "art/a b.png": "",
    ".env": "",
}


@pytest.fixture
def game(tmp_path):
    folder = add_game(tmp_path, "adding/1")
    for name, text in PAGE.items():
        (folder / "page" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "page" / name).write_bytes(text.encode())
    (loaded,) = load_folders(folder)
    with closing(loaded):
        yield loaded


def test_each_missing_file_is_named_with_its_place(game, capsys):
    report_missing_files(game, Report(game))
    output = capsys.readouterr().out
    assert set(re.findall(r"/page/(\S+): warning: (.*) will give a 404", output)) == {
        ("index.html:2", "./lib/three.js"),
        ("index.html:3", "/assets/main.js"),
        ("index.html:5", "Art/a%20b.png"),
        ("index.html:7", ".env"),
        ("assets/main.js:2", "../../rules.js"),
        ("assets/main.js:3", "a.wasm"),
        ("assets/main.js:4", "art/hit.ogg"),
        ("assets/main.js:4", "ART/a b.png"),
        ("assets/style.css:2", "sky.png"),
        ("help/index.html:1", "paper.png"),
    }
    assert '"./assets/main.js"' in output and "The file is art/a b.png" in output


def test_no_mangled_page_stops_the_check(game):
    chance, text = Random(0), "".join(PAGE.values()).encode() + b"<![x<base href='//['>\xff\0"
    for _ in range(200):
        starts = (chance.randrange(len(text)) for _ in range(12))
        mangled = b"".join(text[start : start + chance.randrange(120)] for start in starts)
        (game.folder / "page/index.html").write_bytes(mangled)
        report_missing_files(game, report := Report(game))
        assert not report.errors


def test_the_examples_name_no_missing_file(capsys):
    for example in load_folders(Path(__file__).parents[2] / "examples/games"):
        with closing(example):
            report_missing_files(example, Report(example))
    assert capsys.readouterr().out == ""
