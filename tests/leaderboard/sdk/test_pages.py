"""A page that has nothing but /sdk.js."""

import asyncio
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.leaderboard.noku_page import press
from tests.leaderboard.sdk.games import page_of
from tests.leaderboard.site import leaderboard
from tests.support.browser import BrowserWallet
from tests.support.js_tools import js_tool
from tests.support.screens import check_screen

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[3]


async def ready(page):
    await expect(page.locator("main[data-ready]")).to_be_attached()
    return page


async def start_as_guest(page, options="{}"):
    await page.evaluate(f"() => void game.start({options}).then(show)")
    await page.get_by_role("button", name="Play as a guest").click()
    await expect(page.locator("output")).to_contain_text("ranked")


async def wait(site, page, ms):
    site.clock.advance(ms)
    await page.clock.fast_forward(ms)


async def posted_moves(site, game):
    (row,) = (await site.get(f"/api/games/{game}/boards/all"))["rows"]
    return (await site.get(f"/api/games/{game}/entries/{row['ticket_id']}"))["moves"]


async def test_a_game_that_ends_early_is_resumed_shortened_posted_and_replayed(site, browser):
    page = await ready(await browser.open(f"{site.url}/games/candle/1/", frozen=True))
    shown = page.locator("output")
    await page.evaluate("() => void (window.reason = game.start().catch((error) => error.reason))")
    await expect(page.get_by_role("dialog")).to_be_visible()
    await check_screen(page)
    await press(page, "Close")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert await page.evaluate("reason") == "cancelled"

    await start_as_guest(page)
    assert await page.evaluate("round.play(10)") == "not_playing"
    await wait(site, page, 4000)
    async with page.expect_response("**/reports"):
        played = await page.evaluate("Promise.all([0, undefined, 10].map((move) => round.play(move)))")
    assert played == ["no_wax", "not_playing", None]
    await page.reload()
    await expect(shown).to_have_text("ranked playing 10")

    await page.context.set_offline(True)
    await expect(page.get_by_text("The connection is down")).to_be_visible()
    await page.evaluate("round.play(100)")
    await wait(site, page, 60_000)
    await expect(shown).to_have_text("ranked ended 160")
    await page.context.set_offline(False)
    await expect(page.get_by_text("Without them the round scores 60 points")).to_be_visible()
    await expect(shown).to_have_text("ranked ended 60")
    verdict = await page.evaluate("round.post()")
    assert (verdict["score"], verdict["rank"], await posted_moves(site, "candle/1")) == (60, 1, [[10, 10]])
    await expect(page.get_by_role("link", name="60 points")).to_be_visible()
    await check_screen(page)

    await page.get_by_role("link", name="60 points").click()
    await expect(shown).to_have_text("replay playing 0")
    await page.get_by_role("slider").press("End")
    await expect(shown).to_have_text("replay ended 60")
    await press(page, "Previous move")
    await expect(shown).to_have_text("replay playing 10")
    await check_screen(page)


async def test_a_hidden_move_is_saved_before_it_is_sent_and_counts_once(site, browser):
    page = await ready(await browser.open(f"{site.url}/games/doors/1/", frozen=True))
    practice = """async () => {
      const round = await game.practice();
      await Promise.all([round.play(0), round.play(1)]);
      return [round.phase, round.view.length, await round.post().catch((error) => error.reason)];
    }"""
    assert await page.evaluate(practice) == ["ended", 2, "refused"]
    await start_as_guest(page)
    assert await page.evaluate("[round.state, round.view]") == [None, []]

    sent = asyncio.Queue()
    await page.route("**/moves?*", sent.put, times=1)
    await wait(site, page, 1000)
    await page.evaluate("() => void round.play(2)")
    await (await sent.get()).fetch()  # It is taken, and the answer never comes.
    await page.reload()
    await ready(page)
    assert await page.evaluate("Promise.all([round.play(2), round.play(9)])") == ["no_such_door", "failed"]
    assert await page.evaluate("[round.view.length, round.moves]") == [1, [[1000, 2]]]
    site.clock.advance(2200)  # The page's clock is now too far behind, so its move is late.
    assert await page.evaluate("round.play(3)") is None
    await press(page, "Sign and post")
    await expect(page.get_by_text("You are #1 of 1")).to_be_visible()
    assert await posted_moves(site, "doors/1") == [[1000, 2], [1500, 3]]


async def test_two_tabs_take_turns_at_one_round_which_may_be_ended_early(site, browser):
    first = await ready(await browser.open(f"{site.url}/games/candle/1/", frozen=True))
    await start_as_guest(first)
    second = await first.context.new_page()
    await second.goto(first.url)
    await expect(second.locator("output")).to_have_text("ranked countdown 0")

    for player, follower, count in ((first, second, 1), (second, first, 2)):
        await wait(site, first, 4000 if count == 1 else 1000)
        assert await player.evaluate("round.play(100)") is None
        await follower.wait_for_function("(count) => round.moves.length === count", arg=count)

    await second.evaluate("round.end()")
    await expect(first.get_by_text("The round can be posted in 0:23")).to_be_visible()
    await wait(site, first, 23_000)
    await press(first, "Sign and post")
    await expect(second.get_by_text("Verified: 250 points")).to_be_visible()
    assert await posted_moves(site, "candle/1") == [[10, 100], [20, 100]]


async def test_a_long_log_is_saved_and_reported_without_being_sent_again(site, browser):
    page = await ready(await browser.open(f"{site.url}/games/candle/1/", frozen=True))
    await start_as_guest(page)
    reports = []
    page.on("request", lambda sent: sent.url.endswith("reports") and reports.append(sent.post_data_json))
    await wait(site, page, 3000)

    def is_last(answer):
        return answer.url.endswith("reports") and answer.request.post_data_json["from"] > 3000

    async with page.expect_response("**/reports"):
        await page.evaluate("() => { for (let move = 0; move < 3200; move++) round.play([1, 9e15]); }")
    async with page.expect_response(is_last):
        await wait(site, page, 200)
    assert sum(len(report["moves"]) for report in reports) == 3200

    await page.reload()
    await ready(page)
    await wait(site, page, 325_000)
    assert (await page.evaluate("round.post()"))["score"] == 3250


def files_in(package):
    with tarfile.open(package) as archive:
        files = {each.name: archive.extractfile(each).read() for each in archive}
    return files | {"package/package.json": json.loads(files["package/package.json"]) | {"scripts": None}}


def install_the_package(tmp_path):
    """Packs a copy of the sources, and installs it beside a file that uses its types."""
    for folder in ("clients/sdk", "leaderboard/static", "leaderboard/npm", "rules/js"):
        shutil.copytree(ROOT / folder, tmp_path / "source" / folder)
    project = tmp_path / "project"
    project.mkdir()
    (project / "package.json").write_text('{"type": "module"}')
    (project / "use.ts").write_text(
        """import { connect } from "replay-verifier-sdk";
        const round = await (await connect<{ total: number }>("adding/1")).start();
        export const total: number = round.state.total + (await round.post()).score;
        // @ts-expect-error
        round.play("left");"""
    )

    def run(*command):
        done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    packed = run("npm", "pack", "--silent", tmp_path / "source/clients/sdk")
    leaderboard("sdk", project)
    assert files_in(project / packed) == files_in(project / "replay-verifier-sdk.tgz")
    run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", f"./{packed}")
    run(js_tool("tsc"), "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "use.ts")
    return project


async def test_a_page_on_another_site_posts_with_the_served_module_and_with_the_package(
    site, browser, tmp_path
):
    project = await asyncio.to_thread(install_the_package, tmp_path)
    other_site = web.Application()
    other_site.router.add_static("/", project)
    async with TestServer(other_site) as server:
        origin = str(server.make_url("")).rstrip("/")
        await site.restart(allow_origin=(origin,))
        packed = "./node_modules/replay-verifier-sdk/dist/static/sdk/index.js"
        (project / "served.html").write_text(page_of("adding/1", f"{site.url}/sdk.js"))
        (project / "packed.html").write_text(page_of("adding/1", packed, json.dumps({"site": site.url})))
        for rank, name in enumerate(("served", "packed"), start=1):
            wallet = BrowserWallet()
            page = await ready(await browser.open(f"{origin}/{name}.html", wallet=wallet, frozen=True))
            await wallet.connect(page)
            await page.evaluate("async () => show(await game.start({ size: 'large' }))")
            await page.evaluate("(number) => { round.play(number); round.end(); }", 10 - rank)
            await press(page, "Sign and post")
            await expect(page.get_by_text(f"Verified: {10 - rank} points. You are #{rank}")).to_be_visible()
