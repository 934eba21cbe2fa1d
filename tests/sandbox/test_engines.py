"""The sandbox, Node, Chromium, Firefox and WebKit agree to the bit."""

import asyncio
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from click.testing import CliRunner

from benchmarks.sandbox import fruit
from tests.sandbox.games import (
    SECRET,
    SEED,
    TALLY_JS,
    TALLY_WAT,
    TICK_WAT,
    answer,
    assemble,
    load_game,
    node_answers,
    script,
)
from tests.support.browser import chromium
from tests.support.js_tools import js_tool
from tests.support.webdriver import firefox, webkit
from verifier.cli import main
from verifier.engines.folders import load_folders

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"
PATIENCE_S = 180
PHYSICS_S = 20
"""Of the benchmark's three minutes. A pile of fruit turns one wrong bit into another pile within seconds."""


def physics_case(root, library):
    """The rules as a minifier and then `copy-rules` leave them, and the answer of those that were written."""
    js_tool("tsc")  # installs the libraries too
    folder, log = fruit.write_folder(root / f"{library}-source", library, PHYSICS_S), fruit.drops(PHYSICS_S)
    expected = answer(*load_folders(folder), SEED, log)
    assert expected["score"] > 0
    fruit.minify(folder)
    assert "**" in (folder / "rules.js").read_text()
    assert answer(*load_folders(folder), SEED, log) == expected
    copied = CliRunner().invoke(main, ["copy-rules", str(folder), str(root / library)])
    assert copied.exit_code == 0, copied.output
    return SimpleNamespace(folder=root / library), SEED, log, expected


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Each is a game, a setup, a log, and the sandbox's answer."""
    root = tmp_path_factory.mktemp("games")
    orbit = load_game(root / "orbit", (HERE / "orbit.js").read_text(), ticks_per_s=60)
    counting = load_game(
        root / "counting",
        script(
            "state.n = next()",
            before='import { next } from "./count.js"',
            view="[Date.now(), typeof fetch, typeof crypto, structuredClone([]) instanceof Array]",
        ),
        {"count.js": "let n = 0; export const next = () => ++n;"},
    )
    log = [[tick, 1, tick] for tick in range(40)]
    games = [
        (orbit, SEED, [[tick, tick % 5] for tick in range(0, 216_000, 1200)]),
        *[(counting, SEED, log)] * 2,
        (load_game(root / "hidden", TALLY_JS, hidden=True), SECRET, log),
        (load_game(root / "compiled", assemble(TALLY_WAT + TICK_WAT)), SEED, log),
    ]
    physics = [physics_case(root, library) for library in fruit.LIBRARIES]
    return [(*case, answer(*case)) for case in games] + physics


def test_the_hour_fits_the_default_cap(cases):
    outcome = cases[0][-1]["outcome"]
    assert (outcome["duration_ms"], json.loads(outcome["board"])["ticks"]) == (3_600_000, 216_000)


def test_node_agrees(cases):
    for game, setup, log, expected in cases:
        assert node_answers(game, [(setup, log)]) == [expected]


@pytest.mark.parametrize(
    "launch", [lambda _: chromium(), firefox, webkit], ids=["chromium", "firefox", "webkit"]
)
async def test_a_browser_agrees_and_its_page_keeps_its_own_built_ins(cases, launch, tmp_path):
    result = asyncio.get_running_loop().create_future()

    async def page(_):
        html = '<!doctype html><script type="module" src="page.js"></script>'
        return web.Response(text=html, content_type="text/html", headers={"Content-Security-Policy": POLICY})

    async def listing(_):
        return web.json_response(
            [{"folder": f"games/{game.folder.name}", "setup": s, "log": log} for game, s, log, _ in cases]
        )

    async def report(request):
        result.set_result(await request.json())
        return web.Response()

    app = web.Application()
    app.add_routes([web.get("/", page), web.get("/cases.json", listing), web.post("/result", report)])
    app.router.add_static("/rules", HERE.parents[1] / "rules" / "js")
    app.router.add_static("/games", cases[0][0].folder.parent)
    app.router.add_static("/", HERE)
    async with TestServer(app) as server, launch(tmp_path) as browser:
        await browser.open(str(server.make_url("/")))
        reported = await asyncio.wait_for(result, PATIENCE_S)
    assert reported == {"answers": [case[-1] for case in cases], "untouched": True, "frames": 0}
