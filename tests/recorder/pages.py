"""Small page games, and a browser that plays them as a site would."""

import json
from contextlib import asynccontextmanager

from tests.support.browser import DESKTOP, PATIENCE_MS, chromium
from verifier.cli.check.page.server import serving
from verifier.engines.folders import load_folders
from verifier.recorder import ALLOW, SANDBOX

STOP, CHECK, KEY_DOWN, KEY_UP, MOVE, POINTER, DOWN, UP, TARGET, WHEEL = range(10)
PAD, PAD_BUTTON, PAD_AXIS, WINDOW, FOCUS, VALUE, CHANGE, UNLOCK, FINISH = range(10, 19)
TOUCH_SCREEN, GLYPH, LAYOUT, PIXELS, MORE = range(19, 24)
SEED = {"seed": 7}

OPEN_FRAME = """async (attributes) => {
  const frame = document.createElement("iframe");
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  frame.style.cssText = "position: fixed; left: 0; top: 0; border: 0; width: 800px; height: 600px";
  window.said = { moves: [], hashes: [], errors: [] };
  window.tell = (message) => frame.contentWindow.postMessage(message, "*");
  onmessage = ({ data }) => {
    said[data.type] = data;
    said.moves.push(...(data.moves ?? []));
    said.hashes.push(...(data.hashes ?? []));
    if (data.type === "error") said.errors.push(data.text);
  };
  document.body.replaceChildren(frame);
}"""


def write_page(folder, html, files=None, **manifest):
    (folder / "page").mkdir(parents=True, exist_ok=True)
    (folder / "game.json").write_text(json.dumps({"name": "page/1", "replay": "page", **manifest}))
    for name, content in {"index.html": f"<!doctype html>{html}", **(files or {})}.items():
        path = folder / "page" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def load_page(folder, html, files=None, **manifest):
    return load_folders(write_page(folder, html, files, **manifest))[0]


class Frame:
    """One round in a frame. It starts paused, unless it is ranked."""

    def __init__(self, page):
        self.page = page

    async def tell(self, kind, **fields):
        await self.page.evaluate("(message) => tell(message)", {"type": kind, **fields})

    async def said(self, kind):
        return await (await self.page.wait_for_function(f"said.{kind}", polling=10)).json_value()

    async def reach(self, tick):
        await self.page.wait_for_function(f"said.progress?.tick >= {tick} || said.ended", polling=10)

    async def step(self, ticks):
        tick = await self.page.evaluate("said.progress?.tick ?? 0")
        await self.tell("step", ticks=ticks)
        await self.reach(tick + ticks)

    async def finish(self):
        """Gives `ended`, with the whole log and each tick's hash."""
        await self.tell("stop")
        return await self.said("ended") | {name: await self.said(name) for name in ("moves", "hashes")}

    async def inside(self, expression):
        return await self.page.frames[-1].evaluate(expression)


class Player:
    def __init__(self, browser, server):
        self._browser, self._server = browser, server

    async def start(self, game, device=DESKTOP, prepare=None, **how):
        self._server.page = game.page
        url = f"http://{self._server.host}/check/index.html"
        frame = Frame(await self._browser.open(url, device=device, prepare=prepare))
        frame.page.set_default_timeout(PATIENCE_MS)
        await frame.page.evaluate(
            OPEN_FRAME, {"src": "/recorded/index.html", "sandbox": SANDBOX, "allow": ALLOW}
        )
        await frame.said("ready")
        await frame.page.focus("iframe")
        await frame.tell("start", **{"mode": "practice", "speed": 0, "trace": {}, **SEED, **how})
        return frame


@asynccontextmanager
async def playing():
    async with serving() as server, chromium() as browser:
        yield Player(browser, server)


def assert_replays(game, ended):
    """The sandbox makes the same calls in every tick, and comes to the same end."""
    trace = game.trace(SEED, ended["moves"])
    assert (trace.errors, ended["errors"]) == ([], []), (trace.errors, ended["errors"])
    assert trace.hashes[: ended["tick"]] == ended["hashes"][: ended["tick"]]
    assert (trace.played.outcome.score, trace.played.signals) == (ended["outcome"]["score"], {})
    return trace
