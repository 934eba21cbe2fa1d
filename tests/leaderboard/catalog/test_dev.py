"""`leaderboard serve --dev`, as a real process."""

import asyncio
import gc
import re
from contextlib import suppress
from unittest.mock import ANY

import aiohttp
import pytest
from click.testing import CliRunner
from playwright.async_api import expect

from leaderboard.catalog.folder import Folder
from leaderboard.cli import dev, server
from leaderboard.runtime.settings import Settings
from tests.leaderboard.catalog.games import write
from tests.leaderboard.process import served
from tests.support.folders import ADDING, add_game
from tests.support.wallets import Wallet, submission
from verifier.cli import main as verifier

pytestmark = pytest.mark.slow

RESTART_MS = 120_000
PAGE = """<!doctype html><h1>{title}</h1><script type="module">
  import * as rules from "./rules/rules.js";
  document.querySelector("h1").append(` ${{rules.edition}}`);
</script>"""


async def players_after_a_round(url):
    async with aiohttp.ClientSession(f"{url}/api/games/adding/1/", raise_for_status=True) as http:
        before = (await (await http.get("boards/all?size=large")).json())["total"]
        asked = {"wallet": Wallet("amber").address, "options": {"size": "large"}}
        issued = await (await http.post("tickets", json=asked)).json()
        answer = await (
            await http.post("scores", json=submission(issued, [[0, 5]], Wallet("amber"), 5))
        ).json()
        return before, answer["entry"]["total"]


async def test_edits_are_loaded_a_broken_one_shows_its_error_and_no_board_is_kept(tmp_path, browser):
    rules = "export const edition = {};" + ADDING.replace("{", "{{").replace("}", "}}")
    game = add_game(tmp_path / "games", "adding/1", rules.format(1), options={"size": ["small", "large"]})
    write(game / "page/index.html", PAGE.format(title="First"))
    with served(tmp_path, "--dev", "--games", game) as site:
        page = await browser.open(f"{site.url}/games/adding/1/")
        heading = page.locator("h1")
        await expect(heading).to_have_text("First 1")
        assert await players_after_a_round(site.url) == (0, 1)

        write(game / "page/index.html", PAGE.format(title="Second"))
        await expect(heading).to_have_text("Second 1")
        assert await players_after_a_round(site.url) == (1, 1)

        write(game / "rules.js", "\n\nexport const")
        await expect(page.locator(".notice")).to_contain_text("rules.js:3", timeout=RESTART_MS)
        write(game / "rules.js", rules.format(2))
        await expect(heading).to_have_text("Second 2", timeout=RESTART_MS)
        assert await players_after_a_round(site.url) == (0, 1)
    assert site.returncode == 0
    assert not (tmp_path / "boards").exists()


BROKEN_PAGES = [
    ("main.js", "let round;", "let round = ;", "SyntaxError"),
    ("main.js", "{ connect }", "{ conect }", "conect"),
    ("main.js", "let round;", 'import "./util.js"; let round;', "There is no file at /games/flood/1/util.js"),
    ("main.js", "let round;", 'import "lodash"; let round;', "lodash"),
    ("main.js", "await connect()", "await conect()", "conect is not defined"),
    ("main.js", "view.cells.map", "view.cels.map", "TypeError"),
    ("main.js", "round?.play(colour)", "rund?.play(colour)", "rund is not defined"),
    ("index.html", "<main>", "<main><script>throw '<b>';</script>", "<b>"),
]
BROKEN_RULES = [
    ("state.movesLeft -= 1", "if (typeof document === 'object') stat.moves++", "stat is not defined"),
    ('return "same_colour"', "return false", "`play` gives false"),
]
"""Only a page meets the first, and only the check meets the second."""


async def test_each_error_is_shown_with_its_file_and_line_in_the_page_and_the_log(tmp_path, browser):
    game = tmp_path / "flood"
    CliRunner().invoke(verifier, ["new", str(game)])
    edits = [(f"page/{name}", *edit) for name, *edit in BROKEN_PAGES]
    edits += [("rules.js", *edit) for edit in BROKEN_RULES]
    with served(tmp_path, "--dev", "--games", game) as site:
        page = await browser.open(f"{site.url}/games/flood/1/")
        errors = page.locator("html > [role=alert]")
        for name, sound, broken, cause in edits:
            text = (game / name).read_text()
            place = f"{game / name}:{text[: text.index(sound)].count(chr(10)) + 1}: "
            async with page.expect_navigation(timeout=RESTART_MS):
                write(game / name, text.replace(sound, broken, 1))
            await expect(page.locator("h1")).not_to_have_text("Loading…")
            if await page.locator("h1").inner_text() == "Flood":
                await expect(page.get_by_role("button", name="Practice")).to_be_visible()
                await page.locator("#cells div" if "cels" not in broken else "h1").first.wait_for()
                await page.eval_on_selector_all("#colours button", "all => all.forEach((one) => one.click())")
            shown = re.compile(f"{re.escape(place)}.*{re.escape(cause)}")
            await expect(errors.locator("p")).to_have_text([shown], timeout=RESTART_MS)
            assert shown.search((tmp_path / "leaderboard.log").read_text())
            async with page.expect_navigation(timeout=RESTART_MS):
                write(game / name, text)
        await expect(page.locator("#cells div").first).to_be_visible()
        assert await (await page.request.get(f"{site.url}/api/dev")).json() == {"version": ANY, "errors": []}
    browser.errors.clear()


async def test_a_site_is_not_kept_in_memory_after_an_edit(tmp_path, monkeypatch, unused_tcp_port):
    game, stopping = add_game(tmp_path, "adding/1"), asyncio.Event()
    monkeypatch.setattr(server, "stop_on_signals", lambda: stopping)
    serving = asyncio.create_task(dev.serve(Settings(games=game, dev=True, port=unused_tcp_port)))
    await asyncio.sleep(0)
    async with aiohttp.ClientSession(f"http://127.0.0.1:{unused_tcp_port}") as http:

        async def version():
            with suppress(aiohttp.ClientError):
                return (await (await http.get("/api/dev")).json())["version"]

        for edit in range(2):
            before = await version()
            write(game / "rules.js", f"{ADDING}// {edit}")
            while await version() in (before, None):
                await asyncio.sleep(0.05)
    kept = [each for each in gc.get_objects() if isinstance(each, Folder) and each.path == game]
    stopping.set()
    await serving
    assert len(kept) <= 2  # The one that has just stopped may go at the next edit.


def test_it_needs_games_and_leaves_a_real_verifier_alone(tmp_path):
    with pytest.raises(AssertionError, match="--dev needs --games"), served(tmp_path, "--dev"):
        pass
    flags = ("--dev", "--games", tmp_path, "--verifier", f"unix:{tmp_path}/none.sock")
    with pytest.raises(AssertionError, match="Leave out --verifier"), served(tmp_path, *flags):
        pass
