"""The projects of `verifier new --template`, with Vite and Phaser from npm."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.portals.stand_in import game_frame, keeper_of, press
from tests.support.screens import check_screen

pytestmark = pytest.mark.slow
VARIABLES = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "NO_COLOR": "1",
    "NPM_CONFIG_PREFER_OFFLINE": "true",
    "NPM_CONFIG_AUDIT": "false",
}
NOT_THEIRS = re.compile("noku|wallet|solana|transaction", re.IGNORECASE)
ALL_TEXT = """() => {
  const textOf = (root) => [...root.querySelectorAll("*")].flatMap((element) => [
    ...(element.shadowRoot ? textOf(element.shadowRoot) : []),
    ...(element.checkVisibility() ? [element.innerText, element.ariaLabel, element.title] : []),
  ]);
  return [document.title, ...textOf(document)].join(" ");
}"""


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, env=VARIABLES, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def new_project(folder, template, *packages):
    run(folder, "verifier", "new", "--template", template, "Moth Hunt")
    run(folder / "Moth Hunt", "npm", "install", *packages)
    return folder / "Moth Hunt"


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


@asynccontextmanager
async def published(project, portal, tmp_path, clock):
    """Builds it, uploads the zip as `moth`, and serves the folder on a site of its own."""
    async with GameSite(tmp_path, clock, title="Moth Arcade", no_wallets=True) as site:
        edit(project / "vite.config.ts", 'site: ""', f'site: "{site.url}"')
        await asyncio.to_thread(run, project, "npm", "run", "build")
        shutil.unpack_archive(project / "dist/moth-hunt.zip", portal.uploads / "moth")
        await site.stop_verifier()
        await site.start_verifier(games=project / "dist")
        await site.restart(games=project / "dist", built_in=("none",))
        yield site


async def test_from_a_new_project_to_a_named_score_on_a_portal(tmp_path, clock, portal, browser):
    project = await asyncio.to_thread(new_project, tmp_path, "vite")
    async with published(project, portal, tmp_path, clock) as site:
        assert "0 errors, 0 warnings" in await asyncio.to_thread(run, project, "verifier", "check", "dist")
        page = await browser.open(portal.page("moth"))
        await expect(game_frame(page).get_by_text(f"--allow-origin {portal.games}")).to_be_visible()
        await site.restart(allow_origin=(portal.games,))
        await page.route(f"{site.url}/**", lambda route: route.abort())
        await page.reload()
        frame = game_frame(page)
        await expect(frame.get_by_text("cannot be reached")).to_be_visible()
        await page.unroute(f"{site.url}/**")

        async def see(place, text):
            await expect(place.get_by_text(text).first).to_be_visible()
            # The SDK's blank frames come and go.
            for each in [each for each in page.frames if each.url.startswith("http")]:
                assert not NOT_THEIRS.findall(await each.evaluate(ALL_TEXT))

        await see(frame, "(practice)")
        await press(frame, "Play ranked")
        await see(frame, "(ranked)")
        for _ in range(10):
            await frame.locator(".tiles button").first.click()
        clock.advance(60_000)
        await see(frame, "Your name is")
        await press(frame, "Change name")
        await keeper_of(frame).get_by_role("textbox", name="Name").fill("Imogen")
        await see(keeper_of(frame), "Moth Arcade")
        await press(keeper_of(frame), "Save")
        await press(frame, "Post score")
        await see(frame, "You are #1 of 1")
        await see(frame.locator(".ranking"), "Imogen")
        await page.locator("iframe").evaluate("(portal) => (portal.height = 400)")
        await frame.wait_for_function("innerHeight === 400")
        assert await frame.evaluate("document.documentElement.scrollHeight") == 400
        await frame.get_by_role("link", name="All boards").click()
        await see(frame.get_by_role("dialog"), "Imogen")
        await frame.get_by_role("dialog").get_by_role("link", name="Imogen").click()
        await see(frame, "(replay)")
        await frame.locator("button.account").click()
        await see(frame, "Save my key")

        await page.goto(site.url)
        await see(page, "by Imogen")
        await expect(page).to_have_title(re.compile("Moth Arcade"))
        await page.get_by_role("link", name="Play Moth Hunt").click()
        await see(page, "Imogen")
        await expect(page).to_have_title("Moth Hunt")
        await expect(page.locator("meta[property='og:image']")).to_have_attribute(
            "content", f"{site.url}/logo"
        )
        await check_screen(page)


async def test_the_phaser_project_plays_in_a_sandboxed_frame(tmp_path, clock, portal, browser):
    project = await asyncio.to_thread(new_project, tmp_path, "phaser")
    async with published(project, portal, tmp_path, clock) as site:
        assert "0 errors, 0 warnings" in await asyncio.to_thread(run, project, "verifier", "check", "dist")
        await site.restart(allow_origin=("*",))
        frame = game_frame(await browser.open(portal.page("moth", sandboxed=True)))
        await expect(frame.locator("#stage canvas")).to_be_visible()
        await expect(frame.get_by_text("Lives: 2")).to_be_visible()
        await press(frame, "Play ranked")
        await expect(frame.get_by_text("This game can save nothing here.")).to_be_visible()


@asynccontextmanager
async def dev_server(project):
    process = await asyncio.create_subprocess_exec(
        *("npm", "run", "dev", "--", "--host", "127.0.0.1"),
        cwd=project,
        env=VARIABLES,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        while not (found := re.search(r"Local: +(\S+)", line := (await process.stdout.readline()).decode())):
            assert line, "The dev server stopped."
        yield found[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        await process.communicate()


@pytest.mark.parametrize("vite", ["vite@5", "vite@8"])
async def test_the_dev_server_follows_each_edit_and_the_build_holds_the_rules_imports(
    tmp_path, browser, vite
):
    project = await asyncio.to_thread(new_project, tmp_path, "vite", "--save-dev", vite, "mitt@3")
    rules = project / "src/rules.ts"
    async with dev_server(project) as address:
        page = await browser.open(address)
        await press(page, "Play ranked")
        await expect(page.get_by_text("(ranked)")).to_be_visible()
        await page.locator(".tiles button").first.click()
        await page.evaluate("window.isSamePage = true")
        edit(project / "src/stage.ts", "Pops left", "Still to pop")
        await expect(page.get_by_text("Still to pop: 9")).to_be_visible()
        assert await page.evaluate("window.isSamePage")

        edit(rules, "const MOVES = 10;", 'import mitt from "mitt";\nconst MOVES = 1 + mitt().all.size;')
        await expect(page.get_by_text("Still to pop: 1. (practice)")).to_be_visible()
        # Vite's own reload may have come before the leaderboard's.
        version = (await (await page.request.get(f"{address}leaderboard/api/dev")).json())["version"]
        await expect(page.locator(f"script[src$='{version}']")).to_be_attached()
        await press(page, "Play ranked")
        await expect(page.get_by_text("(ranked)")).to_be_visible()
        await page.locator(".tiles button").first.click()
        await press(page, "Post score")
        await expect(page.get_by_text("You are #1 of 1")).to_be_visible()

    assert "will not play until" in await asyncio.to_thread(run, project, "npm", "run", "build")
    assert "0 errors, 0 warnings" in await asyncio.to_thread(run, project, "verifier", "check", "dist")
