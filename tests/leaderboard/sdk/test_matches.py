"""The SDK's matches, on the pages of game folders for two, in real Chromium."""

import json
import re
import shutil

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from leaderboard.competitions.tournaments.tournament import CALL_MS
from tests.examples.games import GAMES
from tests.leaderboard.built_in.beads.steps import button, get_ready, link, sit_down
from tests.leaderboard.catalog.games import GameSite, write
from tests.leaderboard.competitions.tournaments.cup import Cup
from tests.leaderboard.live.folders import FolderMatch, folder_site
from tests.sandbox.games import assemble
from tests.support.browser import DESKTOP, PHONE
from tests.support.matches import RACE_WAT
from tests.support.processes import ROOT
from tests.support.screens import check_screen
from tests.support.slow_proxy import SlowProxy

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
STILL = {"device": SMALL_PHONE, "reduced_motion": "reduce"}
PARTS_PAGE = """<!doctype html><html lang="en"><title>Parts</title><body><script type="module">
  import { connectMatches } from "SITE/sdk.js";
  const game = await connectMatches("trios");
  document.body.append(game.lobby((match) => {
    const screen = document.createElement("div");
    screen.append(match.clocks(), match.controls(), match.result());
    window.match = match;
    return screen;
  }));
</script>"""
AT_ONCE = """
    export const start = () => ({ picks: [0, 0], log: "" });
    export const turn = (state) => [0, 1].filter((seat) => !state.picks[seat]);
    export function play(state, [tick, seat, pick]) {
      if (pick === state.picks[1 - seat]) return "taken";
      state.picks[seat] = pick;
      state.log += `${pick} at ${tick}. `;
    }
    export const over = (state) => state.picks.every(Boolean);
    export const score = (state, seat) => state.picks[seat];
"""
"""An open game with no `view`, whose state shows the order and the times of its moves."""
BARE_PAGE = """<!doctype html><html lang="en"><title>Bare</title><body><script type="module">
  import { connectMatches } from "/sdk.js";
  const output = document.createElement("output");
  document.body.append((await connectMatches()).lobby((match) => {
    window.match = match;
    match.onChange(({ state }) => (output.textContent = state.log));
    return output;
  }));
</script>"""


def site_with(tmp_path, clock, example, **settings):
    shutil.copytree(GAMES / example, tmp_path / "games" / example)
    return GameSite(tmp_path, clock, games=tmp_path / "games", **settings)


def status(page):
    return page.locator(".match-status")


async def drop(page, column):
    await expect(status(page)).to_have_text("Your move")
    await button(page, f"Column {column}").tap()


async def has_discs(page, count):
    await expect(page.locator(".hole[data-seat]")).to_have_count(count)


async def test_four_from_an_invitation_to_a_rematch_and_a_replay(tmp_path, clock, browser):
    async with (
        site_with(tmp_path, clock, "four", no_wallets=True) as site,
        SlowProxy(site.settings.port, round_trip_ms=0, jitter_ms=0) as network,
    ):
        red = await browser.open(f"{network.url}/games/four/1/", **STILL)
        await expect(button(red, "Find an opponent")).to_be_in_viewport()
        await check_screen(red)
        await button(red, "Invite a friend").tap()
        invitation = await red.locator("code").inner_text()
        yellow = await browser.open(invitation.replace(network.url, site.url), **STILL)
        await button(yellow, "Take the seat").tap()
        await expect(yellow.get_by_text("This match counts on the ladder.")).to_be_visible()
        await get_ready(red, yellow)
        await expect(status(red)).to_have_text("Your move")
        first = yellow.url
        watcher = await browser.open(first, **STILL)

        network.flowing.clear()
        await drop(red, 1)
        await has_discs(red, 1)
        await expect(status(red)).to_have_text("Sending your move…")
        await has_discs(yellow, 0)
        network.flowing.set()
        await expect(button(yellow, "Abort")).to_be_in_viewport()
        for page, column in [(yellow, 2), (red, 1), (yellow, 2), (red, 1), (yellow, 3)]:
            await drop(page, column)
        await expect(watcher.locator(".move-list li")).to_have_count(6)
        await expect(button(red, "Resign")).to_be_in_viewport()
        await check_screen(red)
        await drop(red, 1)

        for page, headline in ((red, "You win!"), (yellow, "You lose"), (watcher, "wins")):
            await expect(page.locator(".headline")).to_contain_text(headline)
            await expect(page.locator(".ending")).to_contain_text("Verified, with both")
            await expect(page.locator(".rating-chip").first).to_have_text(re.compile(r"\d+ \D\d+"))
            await expect(page.get_by_text(re.compile("wallet|transaction", re.IGNORECASE))).to_have_count(0)
        await button(red, "Rematch").tap()
        await expect(yellow.get_by_text("wants a rematch")).to_be_in_viewport()
        await expect(button(yellow, "Rematch")).to_be_in_viewport()
        await check_screen(yellow)
        await button(yellow, "Rematch").tap()
        await get_ready(red, yellow)
        await drop(yellow, 4)
        await has_discs(watcher, 1)

        await drop(red, 4)
        await button(red, "Resign").tap()
        await button(red, "Yes, resign").tap()
        await expect(red.locator(".headline")).to_have_text("You loseYou resigned.")
        await expect(red.locator(".ending")).to_contain_text("Verified")
        await red.go_back()
        await expect(link(red, "See the rematch")).to_be_visible()
        await expect(button(red, "Rematch")).to_be_hidden()
        await expect(yellow.get_by_text("has left.")).to_be_visible()

        await link(red, "Replay").tap()
        await red.get_by_role("slider").fill("7")
        await expect(red.locator(".hole.line")).to_have_count(4)
        await button(red, "Previous move").tap()
        await has_discs(red, 6)
        await check_screen(red)
        await link(red, "Ladder").first.tap()
        await red.locator(".ranking a").first.tap()
        await expect(red.locator(".ranking time")).to_have_count(2)
        await check_screen(red)

        manifest = site.settings.games / "four/game.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"archived": True}))
        await site.restart()
        await yellow.reload()
        await link(yellow, "New opponent").tap()
        await expect(yellow.get_by_text("This game is archived")).to_be_in_viewport()
        await expect(button(yellow, re.compile("Find an opponent|Invite a friend"))).to_have_count(0)


async def test_trios_has_both_choose_at_once_and_shows_only_the_own_hand(tmp_path, clock, browser):
    async with site_with(tmp_path, clock, "trios") as site:
        match = await FolderMatch.of("trios", site)
        page = await sit_down(browser, match, 1, "/games/trios/1/", **STILL)
        hand, tables = page.locator("#hand button"), page.locator(".table")

        async def rival_lays(table):
            await match.amber.until(turn=lambda turn: 0 in turn)
            await match.move(0, match.amber.state["view"]["hand"][0], table)

        for number in range(9):
            await expect(page.locator("#news")).to_have_text(f"Round {number + 1} of 9: pick a card")
            if number % 2:
                await rival_lays(number % 3)
            await hand.first.tap()
            if number == 7:
                await expect(page.locator(".card.down")).to_have_count(1)
                await expect(page.locator(".move-list")).to_be_hidden()
                await expect(hand.last).to_be_in_viewport(ratio=1)
                await check_screen(page)
            await tables.nth(number % 3).tap()
            if not number % 2:
                await expect(page.locator(".card.chosen")).to_have_count(1)
                await rival_lays(number % 3)
        await expect(page.locator(".move-list li")).to_have_count(18)
        await expect(page.locator(".card.down")).to_have_count(0)
        await expect(button(page, "Sign the result")).to_be_in_viewport()
        await check_screen(page)

        result = await match.verified()
        await page.goto(f"{site.url}/games/trios/1/#/replay/{result['ticket_id']}")
        await page.get_by_role("slider").fill("18")
        await expect(page.locator(".kind:not(:empty)")).to_have_count(6)
        await button(page, "Check this score").tap()
        await expect(page.get_by_role("dialog")).to_contain_text("Replay: passed")


async def test_a_page_on_another_site_lays_out_the_parts_and_plays_the_computer(tmp_path, clock, browser):
    async def parts_page(_request):
        return web.Response(text=PARTS_PAGE.replace("SITE", site.url), content_type="text/html")

    other_site = web.Application()
    other_site.router.add_get("/", parts_page)
    async with TestServer(other_site) as server:
        origin = str(server.make_url("")).rstrip("/")
        async with site_with(tmp_path, clock, "trios", allow_origin=(origin,)) as site:
            page = await browser.open(origin)
            await link(page, "Play the computer").tap()
            await page.get_by_role("radio", name="Easy").check()
            async with page.expect_worker():
                await button(page, "Start").tap()
            assert await page.evaluate("match.play([99, 0])") == "not_in_hand"
            assert await page.evaluate("match.play([])") == "bad_shape"
            assert await page.evaluate("match.play(match.legal[0])") is None
            await page.wait_for_function("match.view.round === 1")
            assert await page.evaluate("[match.state, match.scores, match.moves]") == [None, None, []]

            view = await page.evaluate("match.view.hand")
            await page.reload()
            await button(page, "Resign").tap()
            assert await page.evaluate("match.view.hand") == view
            await button(page, "Yes, resign").tap()
            await expect(page.locator(".ending")).to_contain_text("unrated")
            assert (await site.verifier.get("/v1/accepted"))["records"] == []

            await link(page, "Play a person").tap()
            await button(page, "Invite a friend").tap()
            await button(page, "Play as a guest").tap()
            await expect(page.locator("code")).to_contain_text(f"{origin}/#/join/")


async def test_a_folder_with_no_page_is_played_and_a_move_waits_for_the_verifier(tmp_path, clock, browser):
    async with folder_site(tmp_path, clock, None, names=("race",)) as site:
        match = await FolderMatch.of("race", site)
        page = await sit_down(browser, match, 0, "/games/race/1/")
        await site.stop_verifier()
        await button(page, "3").tap()
        await expect(page.locator(".view")).to_contain_text("3, 0")
        await expect(page.get_by_text("the clock stands still")).to_be_visible()
        await site.start_verifier()
        await match.slate.until(turn=[1])
        await expect(page.get_by_text("the clock stands still")).to_be_hidden()
        await check_screen(page)

        await match.slate.send("abort")
        await expect(page.get_by_text("aborted the match. Nothing was rated.")).to_be_visible()


async def test_the_computer_plays_rules_in_webassembly_under_the_sites_own_policy(tmp_path, clock, browser):
    write(tmp_path / "games/race/game.json", json.dumps({"name": "race/1", "players": 2}))
    (tmp_path / "games/race/rules.wasm").write_bytes(assemble(RACE_WAT))
    async with GameSite(tmp_path, clock, games=tmp_path / "games") as site:
        page = await browser.open(f"{site.url}/games/race/1/#/computer")
        await page.get_by_role("radio", name="Hard").check()
        await button(page, "Start").tap()
        for _ in range(2):
            await button(page, "1").tap()
        await expect(page.locator(".headline")).to_have_text("You lose")


async def test_a_move_that_was_shown_gives_way_to_what_the_host_took(tmp_path, clock, browser):
    folder = tmp_path / "games/pick"
    write(folder / "rules.js", AT_ONCE)
    write(folder / "game.json", json.dumps({"name": "pick/1", "players": 2, "decimals": 2}))
    write(folder / "page/index.html", BARE_PAGE)
    async with GameSite(tmp_path, clock, games=folder.parent) as site:
        match, held = await FolderMatch.of("pick", site), []

        def hold_moves(socket):
            host = socket.connect_to_server()
            socket.on_message(lambda text: held.append((host, text)) if "path" in text else host.send(text))

        def prepare(context):
            return context.route_web_socket("**/matches/*", hold_moves)

        page = await sit_down(browser, match, 0, "/games/pick/1/", prepare=prepare)
        log = page.locator("output")
        await expect(log).to_be_attached()
        await page.evaluate("() => { window.answer = match.play(5); }")
        await expect(log).to_contain_text("5 at")
        match.set_clock(7_000)
        await match.move(1, 5)
        await expect(log).to_have_text("5 at 7000.")
        held[0][0].send(held[0][1])
        assert await page.evaluate("answer") == "taken"
        assert await page.evaluate("match.play(5)") == "taken"

        await page.evaluate("() => { match.play(6); }")
        await expect(log).to_contain_text("6 at")
        match.set_clock(20_000)
        held[-1][0].send(held[-1][1])
        await expect(log).to_have_text("5 at 7000. 6 at 20000.")
        await expect(page.get_by_role("dialog")).to_contain_text("Sign the result")
        await page.evaluate("document.body.append(match.clocks())")
        await expect(page.locator(".clock-score")).to_have_text(["0.06", "0.05"])


async def test_a_tournament_calls_to_a_folders_match_and_its_walkover_has_a_winner(tmp_path, clock, browser):
    async with site_with(tmp_path, clock, "four") as site:
        cup = await Cup.start(site, "ab", game="four/1")
        match = await cup.answer_call("a", slug="games/four/1")
        page = await sit_down(browser, match, 0, "/games/four/1/")
        await link(page, "Ladder").tap()
        await page.locator(".tournament-call").get_by_role("link", name="Play").tap()
        await get_ready(page)
        await match.slate.until(ready=[True, False])
        await cup.wait(CALL_MS)
        await expect(page.get_by_role("heading", name="You win by walkover")).to_be_visible()
        await expect(link(page, "Back to the tournament")).to_be_visible()


async def test_dev_shows_both_seats_and_a_watcher_of_the_template(tmp_path, clock, browser):
    folder = shutil.copytree(ROOT / "verifier/cli/template-match", tmp_path / "games/noughts")
    write(folder / "game.json", json.dumps({"name": "noughts/1", "players": 2}))
    async with GameSite(tmp_path, clock, games=folder.parent, dev=True) as site:
        page = await browser.open(f"{site.url}/games/noughts/1/", device=DESKTOP)
        await link(page, "Both seats and a watcher").click()
        frames = [page.frame_locator(f"[title='{title}']") for title in ("Seat 0", "Seat 1", "A watcher")]
        for number, cell in enumerate((1, 4, 2, 5, 3)):
            await expect(status(frames[number % 2])).to_have_text("Your move")
            await button(frames[number % 2], f"Cell {cell}").click()
        for frame, headline in zip(frames, ("You win!", "You lose", "wins"), strict=True):
            await expect(frame.locator(".headline")).to_contain_text(headline)
            await expect(frame.locator(".ending")).to_contain_text("Verified, with both")
        assert await page.evaluate("localStorage.getItem('guest-key')") is None
