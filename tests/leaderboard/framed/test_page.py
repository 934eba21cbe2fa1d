"""A game whose page is unchanged, played in the site's frame."""

import json
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from leaderboard.monitoring import METRICS
from tests.leaderboard.competitions.events.players import players
from tests.leaderboard.framed.coins import ROUTES, Player
from tests.leaderboard.moderation.test_pages import replay
from tests.leaderboard.moderation.test_passkeys import enrolled, find
from tests.leaderboard.noku_page import press
from tests.support.browser import DESKTOP
from tests.support.screens import check_screen

pytestmark = pytest.mark.slow


def counted(site, check, result):
    labels = {"game": "coins/1", "browser": "chrome", "check": check, "result": result}
    return site.app[METRICS].get_sample_value("leaderboard_page_rounds_total", labels)


@pytest.mark.parametrize("manifest", [{"trust": ["layout"], "stats": {"coins": {"title": "Coins"}}}])
async def test_a_round_by_touch_and_key_reaches_the_board_and_replays_as_the_game_itself(site, browser):
    ann = await Player.arrive(site, browser)
    page = ann.page
    await ann.sees("visit 1")
    await press(page, "Practice")
    await ann.sees("visit 2")
    await expect(page.get_by_text("rest on the word of each player's browser")).to_be_visible()

    await ann.start()
    assert await ann.frame.bounding_box() == pytest.approx(
        await page.locator(".game-stage").bounding_box(), abs=1
    )
    assert await ann.output.evaluate("() => [innerWidth, innerHeight]") == [640, 400]
    await ann.score(1)
    await ann.tap_the_coin()
    await ann.sees("11 points")
    await page.keyboard.press("Enter")
    await expect(ann.mode).to_contain_text("More play is not ranked")
    await page.keyboard.press("ArrowRight")
    await ann.sees("12 points")
    await ann.post("Verified: 11 points (Coins 1).")
    assert counted(site, "post", "confirmed") == 1
    await check_screen(page)
    await press(page, "Practice")
    await ann.sees("visit 3")

    await page.get_by_role("link", name=re.compile("11 points.*Watch the replay")).click()
    await page.get_by_role("slider").press("End")
    await ann.sees("visit 1, 11 points")
    await page.get_by_role("slider").press("Home")
    await page.get_by_role("slider").press("ArrowRight")
    await ann.sees("0 points, second 0")
    await page.goto(page.url.replace("?replay=", "boards#/replay/"))
    await ann.frame.wait_for()
    await page.get_by_role("slider").press("End")
    await expect(ann.output).to_contain_text("11 points")
    await press(page, "Check this score")
    await expect(page.get_by_text("This score checks out.")).to_be_visible()

    link = page.url
    await site.restart()  # It now knows its port, which the desk's address has.
    desk = await enrolled(site, browser)
    await find(desk, link)
    await replay(desk).get_by_role("slider").press("End")
    game = replay(desk).frame_locator("iframe:not(.unseen)")
    await expect(game.locator("output")).to_contain_text("11 points")
    await check_screen(desk)


async def test_a_sleeping_tab_a_reload_and_the_games_own_pause_and_restart_give_no_time(site, browser):
    ann = await Player.arrive(site, browser, device=DESKTOP)
    page = ann.page
    await ann.start()
    await ann.score(1)
    async with page.expect_response(lambda answer: answer.url.endswith("/checks") and answer.ok) as checked:
        await ann.wait(20_000)
    await ann.sees(re.compile(r"1 points, second [2-9]\d"))
    assert await (await checked.value).json() == {"differs": False}

    await page.reload()
    await ann.sees(re.compile(r"visit 1, 1 points, second [2-9]\d"))
    await ann.score(2)
    await page.keyboard.press("p")
    await page.keyboard.press("p")
    await ann.score(3)
    await page.keyboard.press("r")
    await expect(ann.mode).to_contain_text("Practice")
    await ann.sees("0 points")
    await ann.post("Verified: 3 points")


async def test_a_round_that_was_left_or_cut_off_counts_as_far_as_it_had_come(site, browser):
    ann = await Player.arrive(site, browser, device=DESKTOP)
    page = ann.page
    await ann.start()
    await ann.score(1)
    async with page.expect_response("**/reports"):
        await ann.wait(2000)
    await page.context.set_offline(True)
    await ann.score(2)
    await expect(ann.mode).to_contain_text("may not count")
    await page.keyboard.press("Enter")
    await expect(ann.mode).to_contain_text("Ended")
    await ann.wait(30_000)
    await page.context.set_offline(False)
    await expect(page.get_by_text("Without them the round scores 1 point")).to_be_visible()
    await ann.post("Verified: 1 point.")

    await ann.start()
    await ann.score(1)
    await ann.score(2)
    async with page.expect_response("**/reports"):
        await ann.wait(2000)
    await page.goto("about:blank")
    await ann.wait(3_610_000)
    await page.go_back()
    await ann.post("Verified: 2 points.")


async def test_a_round_that_replays_differently_is_warned_of_and_its_try_is_given_back(site, browser):
    [maker] = await players(site, "ann")
    event = await maker.make(game="coins/1", tries=1)
    ann = await Player.arrive(
        site, browser, f"?event={event['id']}", device=DESKTOP, script="window.quirk = true"
    )
    page = ann.page
    for tries_left in (1, 0):
        await ann.start("Play for the event")
        await ann.score(2)
        if tries_left:
            await ann.wait(10_000)
            await expect(page.get_by_text("first seconds of this round replay differently")).to_be_visible()
        await press(page, "End this round")
        await press(page, "End it")
        await ann.post(
            "no fault of yours. Your try was given back." if tries_left else re.compile("no fault of yours.$")
        )
        part = await maker.part_in(event)
        assert (part["tries_left"], part["given_back"]) == (tries_left, 1)
    assert [counted(site, check, "unconfirmed") for check in ("early", "post")] == [1, 2]


async def test_the_game_reads_no_key_and_reaches_no_other_host(site, browser):
    asked = []

    async def note(request):
        asked.append(request.path)
        return web.Response(headers={"Access-Control-Allow-Origin": "*"})

    other = web.Application()
    other.router.add_route("*", "/{path:.*}", note)
    async with TestServer(other) as server:
        ann = await Player.arrive(site, browser, device=DESKTOP)
        await ann.sees("visit 1")
        # The recorder stands in for much. An `<img>` in markup, and `location`, are the browser's own.
        reach = """(output, other) => {
          const blocked = (act) => { try { return !act(); } catch { return true; } };
          return [self.origin, blocked(() => top.localStorage), blocked(() => open(`${other}open`)),
            blocked(() => (top.location = `${other}top`))];
        }"""
        assert await ann.output.evaluate(reach, str(server.make_url("/"))) == ["null", True, True, True]
        leave = "(output, other) => { output.outerHTML = `<img src=${other}img>`; location.href = other; }"
        async with ann.page.expect_event("framedetached"):
            await ann.output.evaluate(leave, str(server.make_url("/")))
        await ann.sees("visit 2")
        assert asked == []
        browser.errors[:] = [each for each in browser.errors if "Content Security Policy" not in each]

        await ann.page.goto(await ann.frame.get_attribute("src"))
        assert ann.page.url == f"{site.url}/games/coins/1/"


async def test_with_dev_each_round_is_checked_and_kept(site, browser):
    await site.restart(dev=True)
    ann = await Player.arrive(site, browser, device=DESKTOP)
    await ann.sees("visit 1")
    await ann.frame.click()
    await ann.score(1)
    panel = ann.page.get_by_role("region", name="For the author")
    await expect(panel).to_contain_text("The game reports 1 point.")
    await press(ann.page, "End and check this round")
    await expect(panel).to_contain_text("replays the same, to 1 point. It is kept as logs/played-1.json.")
    kept = json.loads((site.settings.games / "logs/played-1.json").read_bytes())
    assert (await site.verifier.post("/v1/replay", {k: v for k, v in kept.items() if k != "score"}))[
        "score"
    ] == 1

    await ann.page.context.add_init_script("window.quirk = true")
    await press(ann.page, "Practice")
    await ann.sees("0 points")
    await ann.score(2)
    await ann.page.keyboard.press("Enter")
    await expect(panel).to_contain_text(re.compile("would not be confirmed.*played-2.json"))
    assert (await site.get(f"{ROUTES}/boards/all"))["rows"] == []
