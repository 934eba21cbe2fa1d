"""`verifier check` on pages, in a real browser."""

import json
import re
import socket
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.engines import adopted
from verifier.cli import main

pytestmark = pytest.mark.slow

PAGE = '<body style="margin: 0"><canvas width="200" height="200"></canvas><script src="game.js"></script>'
GAME = """const pen = document.querySelector("canvas").getContext("2d");
let [frame, score] = [0, 0];
addEventListener("pointerdown", () => window.ranked?.score((score += 1 + Math.floor(Math.random() * 9))));
requestAnimationFrame(function draw() {
  %s
  if (++frame === 130) window.ranked?.end();
  requestAnimationFrame(draw);
});
"""
IN_A_BROWSER = 'new Error().stack.includes("127.0.0.1")'


@pytest.fixture(autouse=True)
def scratch_files_stay_here(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


@pytest.fixture
def game(tmp_path):
    def write(each_frame, **manifest):
        """`each_frame` is line 5 of game.js."""
        fields = {"name": "mine/1", "replay": "page", "screen": [200, 200], **manifest}
        (tmp_path / "mine/page").mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine/game.json").write_text(json.dumps(fields))
        (tmp_path / "mine/page/index.html").write_text(PAGE)
        (tmp_path / "mine/page/game.js").write_text(GAME % each_frame)
        return tmp_path / "mine"

    return write


def check(folder, *options, rounds=1):
    said = CliRunner().invoke(
        main, ["check", str(folder), "--rounds", str(rounds), *options], catch_exceptions=False
    )
    return said.exit_code, said.output.replace(f"{folder}/", "")


def test_a_sound_game_passes_and_its_kept_rounds_are_played_again(tmp_path):
    folder = adopted("canvas", tmp_path)
    code, said = check(folder, "--keep", rounds=2)
    assert (code, said.splitlines()[-1]) == (0, "canvas/1 passes: 0 errors, 0 warnings."), said
    assert "Pictures: alike" in said

    kept = json.loads((folder / "logs/random-1.json").read_text())
    assert kept["score"] > 0
    (folder / "logs/raised.json").write_text(json.dumps(kept | {"score": kept["score"] + 1}))
    (folder / "logs/reseeded.json").write_text(json.dumps(kept | {"seed": 99}))
    (folder / "logs/older.json").write_text(json.dumps(kept | {"seed": 99, "rules_hash": "0" * 64}))
    (folder / "logs/broken.json").write_text("{")
    code, said = check(folder)
    assert (code, re.findall(r"logs/(\w+).json: error", said)) == (1, ["broken", "raised", "reseeded"]), said
    assert "2 of 5 replay as played. Left out, as of another build: 1." in said


def test_the_first_frame_that_differs_is_named_with_its_call_and_line(game):
    code, said = check(game(f"pen.fillRect(0, 0, 9, frame >= 70 && {IN_A_BROWSER} ? 8 : 9);"))
    wanted = (
        r"page/game.js:5: error: .* Frame 7[01] is the first that differs. "
        r"The browser has `fillRect\(0,0,9,8\)`, and the verifier `fillRect\(0,0,9,9\)`."
    )
    assert (code, bool(re.search(wanted, said))) == (1, True), said


@pytest.mark.parametrize(
    ("draws", "call"),
    [
        ("pen.canvas.style.opacity = %s;", "style(opacity,1)"),
        ("pen.canvas.className = %s;", "class(canvas,1)"),
        (
            '(window.gl ??= new OffscreenCanvas(1, 1).getContext("webgl")).uniform1f(null, %s);',
            "uniform1f(1)",
        ),
    ],
)
def test_styles_classes_and_webgl_are_compared_too(game, draws, call):
    code, said = check(game(draws % f"+{IN_A_BROWSER}"))
    assert (code, f"The browser has `{call}`" in said) == (1, True), said


def test_an_api_that_the_verifier_lacks_is_named(game):
    code, said = check(game("if (frame === 70) new Highlight();"))
    assert code == 1
    assert re.search(r"page/game.js:5: error: .* lacks .*Highlight", said), said


def test_a_game_that_replays_but_has_gone_blank_fails(game):
    code, said = check(game("if (!window.ranked) pen.fillRect(20, 20, 99, 99);"))
    assert (code, "error: The screen is blank under the recorder" in said, "replay as played" in said) == (
        1,
        True,
        True,
    )
    recorded, plain = map(Path, re.search(r"Compare (\S+) with (\S+)\.", said).groups())
    assert recorded.read_bytes() != plain.read_bytes()


def test_it_says_that_the_score_rests_on_pixels_and_not_on_layout(game):
    code, said = check(
        game(
            "pen.fillRect(0, 0, pen.canvas.getBoundingClientRect().width / 2, 9); "
            "pen.fill(new Path2D('M0 0H9V9H0')); "
            "const [, , , alpha] = pen.getImageData(0, 0, 1, 1).data; "
            "if (frame === 99) window.ranked?.score(alpha), window.ranked?.end();"
        )
    )
    assert (code, "game.json: warning: The score rests on pixels" in said) == (0, True), said
    assert "Layout: the game reads some, and fixed answers change nothing." in said


def test_a_game_reaches_no_other_server_with_or_without_the_recorder(game):
    with socket.create_server(("127.0.0.1", 0)) as other:
        url = f"http://127.0.0.1:{other.getsockname()[1]}/"
        check(game(f'if (frame === 9) fetch("{url}").catch(() => {{}}), open("{url}");'))
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


@pytest.mark.parametrize(
    ("named", "advice"),
    [("", "apt install chromium"), ("/nowhere/chrome", "is no program"), ("/bin/false", "did not start")],
)
def test_with_no_browser_it_says_what_to_do(game, monkeypatch, named, advice):
    monkeypatch.setenv("CHROMIUM", named)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    code, said = check(game(""))
    assert (code, advice in said) == (1, True), said


@pytest.mark.parametrize(
    "each_frame",
    ['if (frame === 5 && confirm("Ready?")) alert(prompt("Name?"));', "if (frame === 95) location.reload();"],
    ids=["dialogs", "reload"],
)
def test_a_game_that_opens_dialogs_or_reloads_itself_is_checked_to_its_end(game, each_frame):
    code, said = check(game(each_frame))
    assert (code, "Pictures: alike" in said) == (0, True), said
