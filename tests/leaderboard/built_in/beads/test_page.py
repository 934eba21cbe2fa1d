"""The page, in real Chromium, on screens the size of a phone's."""

import re

import pytest
from playwright.async_api import expect

from leaderboard.live import store
from leaderboard.live.connection import abort_connections
from leaderboard.live.step import SECOND_SIGNATURE_WAIT_MS
from tests.leaderboard.built_in.beads.steps import button, get_ready, make_move, point, take_over, tap, wake
from tests.leaderboard.full_disk import full_disk
from tests.leaderboard.live.players import Game, shortest_match
from tests.support.browser import DESKTOP, LAN_HOST, BrowserWallet
from tests.support.games import WIPE_OUT, WIPE_OUT_SCORES
from tests.support.vectors import vectors

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")


async def test_two_phones_play_to_a_wipe_out_while_a_third_watches(site, browser):
    wallet = BrowserWallet()
    amber = await browser.open(f"{site.url}/beads", wallet=wallet)
    await wallet.connect(amber)
    await button(amber, "Invite a friend").tap()
    link = await amber.locator("code").inner_text()
    slate = await browser.open(link.replace("127.0.0.1", LAN_HOST) + ".", reduced_motion="reduce")
    await button(slate, "Take the seat").tap()
    await button(slate, "Play as a guest").tap()
    await get_ready(amber, slate)
    await expect(slate.locator(".seat-score")).to_have_text(["19", "19"])

    for index, (_, *path) in enumerate(WIPE_OUT):
        site.clock.advance(1000)
        await make_move((amber, slate)[index % 2], path)
        if index == 4:
            watcher = await browser.open(f"{site.url}/beads#/watch", reduced_motion="reduce")
            await watcher.locator(".live-match").tap()
        if index == 7:
            await amber.reload()
            await expect(amber.locator(".seat-score")).to_have_text(["16", "22"])
    await button(amber, "Sign the result").tap()

    for page in (amber, slate, watcher):
        await expect(page.locator(".ending")).to_contain_text("Verified, with both players' signatures.")
        await expect(page.locator(".headline")).to_contain_text("Amber wins")
        await expect(page.locator(".total td")).to_have_text([str(score) for score in WIPE_OUT_SCORES])
    [record] = (await site.verifier.get("/v1/accepted"))["records"]
    verdict = record["verdict"]
    assert (verdict["wallet"], verdict["outcome"]["result"]) == (wallet.address, "win")
    assert (verdict["score"], verdict["opponent_score"]) == WIPE_OUT_SCORES
    assert [message.split()[0] for message in wallet.signed] == ["Sign", "Post"]
    await expect(slate.locator("h1")).to_have_text("You lose")
    await expect(amber.locator(".sums tbody td")).to_have_text(
        [
            "+19",
            "+5",
            "0",
            "0",
            "+14",
            "\N{EN DASH}",
            "+5",
            "\N{EN DASH}",
            "38",
            "5",
            "1138+138",
            re.compile("927.73"),
        ]
    )

    await watcher.goto(f"{site.url}/beads#/ladder")
    await expect(watcher.locator(".ranking .points")).to_have_text(["1138", "927"])
    await watcher.locator(".ranking a", has_text="guest").tap()
    await watcher.locator(".ranking a", has_text="Wipe-out").tap()
    await watcher.get_by_role("slider").fill(str(len(WIPE_OUT) - 1))
    await button(watcher, "Next move").tap()
    await expect(watcher.locator(".beads-board")).to_have_attribute("data-board", verdict["outcome"]["board"])


async def test_strangers_meet_and_a_move_outlives_a_drop_and_a_restart(site, browser):
    amber, slate = [await browser.open(f"{site.url}/beads") for _ in range(2)]
    for page in (amber, slate):
        await button(page, "Find an opponent").tap()
        await button(page, "Play as a guest").tap()
        await expect(page.locator(".lobby")).to_be_visible()
    await get_ready(amber, slate)
    await expect(amber.locator(".match")).to_be_visible()
    if not await amber.locator(".prompt.yours").count():
        amber, slate = slate, amber
    await make_move(amber, [17, 12])
    await expect(slate.locator(".prompt.yours")).to_be_visible()

    await site.stop()
    await expect(slate.get_by_text("Reconnecting…")).to_be_visible()
    await make_move(slate, [7, 17])
    await site.start()
    await expect(point(amber, 17)).to_have_accessible_name(re.compile("slate bead, 1 point"))

    await abort_connections(site.app)
    await amber.get_by_role("link", name="Back").tap()
    await amber.get_by_role("link", name="Back to your match").tap()
    await make_move(amber, [22, 12])
    await expect(slate.locator(".prompt.yours")).to_be_visible()
    moves = (await site.database.read(store.read, amber.url.rpartition("/")[2])).moves
    assert [move[1:] for move in moves] == [[17, 12], [7, 17], [22, 12]]


async def test_with_a_full_disk_the_page_stops_its_clock_and_makes_the_move_when_it_can(site, game, browser):
    page = await take_over(browser, game, 0)
    with full_disk(site):
        await make_move(page, [17, 12])
        await expect(page.get_by_text("the clock stands still")).to_be_visible()
        site.clock.advance(185_000)
        await wake(page)
        await expect(page.get_by_role("timer")).to_have_text("10:00")
    await game.slate.until(moves=[[0, 17, 12]])
    await expect(page.get_by_text("the clock stands still")).to_be_hidden()


async def test_a_winner_finds_an_unsigned_result_days_later_and_signs_it_once(site, game, browser):
    game.set_clock(3 * 24 * 3_600_000)
    await game.sealed()
    wallet = BrowserWallet()
    wallet.key = game.wallets[1].key
    page = await browser.open(f"{site.url}/beads", wallet=wallet)
    await wallet.connect(page)
    await page.get_by_role("link", name="A result to sign or see").tap()
    await button(page, "Sign to take your seat").tap()
    await expect(button(page, "Sign the result")).to_be_visible()
    await button(page, "Sign the result").tap()
    await expect(page.locator(".ending")).to_contain_text("It is verified within ten minutes")
    site.clock.advance(180_000)
    await expect(page.locator(".ending")).to_contain_text("Verified, with this site as the witness.")
    assert [message.split()[0] for message in wallet.signed] == ["Sign", "Post"]


async def test_the_warnings_a_forfeit_and_a_loser_who_declines_to_sign(site, game, browser):
    wallet = BrowserWallet()
    wallet.key, wallet.declines = game.wallets[0].key, True
    page = await take_over(browser, game, 0, wallet)
    await expect(page.locator(".prompt.yours")).to_be_visible()
    await expect(page.locator(".warning")).to_be_hidden()
    for at_ms, warning, charged in [
        (60_001, "A minute of thinking costs you 1 point.", "1 slow"),
        (120_001, "cost you 2 points. Three is a forfeit!", "2 slow"),
    ]:
        game.set_clock(at_ms)
        await wake(page)
        await expect(page.locator(".warning")).to_contain_text(warning)
        await expect(page.locator(".seat.amber .charged")).to_contain_text(charged)

    game.set_clock(180_000)
    await expect(page.locator(".headline")).to_contain_text("Amber took three minutes over one move")
    await button(page, "Sign the result").tap()
    await button(page, "Test Wallet").tap()
    await expect(page.get_by_text("Test Wallet did not sign.")).to_be_visible()
    await game.sign(1)
    site.clock.advance(SECOND_SIGNATURE_WAIT_MS)
    await expect(page.locator(".ending")).to_contain_text("Verified, with this site as the witness.")
    await expect(page.locator(".total td")).to_have_text(["\N{MINUS SIGN}2", "24"])


async def test_the_last_ten_seconds_flash_and_each_tie_break_is_explained(site, browser):
    page = await browser.open(f"{site.url}/beads")
    flash = "getComputedStyle(document.querySelector('.beads-board'), '::after').animationName"
    for ending, sentence in {
        "points": r"had more points on the board: \d+ to \d+",
        "beads": r"points level, and \w+ had more beads: \d+ to \d+",
        "last_capture": r"points and beads level, and \w+ captured last",
        "no_capture": "nobody had captured, so Slate wins",
    }.items():
        vector, game = shortest_match(ending), await Game.start(site)
        await game.play(vector["moves"])
        game.set_clock(595_000)
        await page.goto(f"{site.url}/beads#/match/{game.id}")
        await expect(page.locator(".last-seconds")).to_be_visible()
        for motion, animation in (("no-preference", "flash"), ("reduce", "none")):
            await page.emulate_media(reduced_motion=motion)
            assert await page.evaluate(flash) == animation
        game.set_clock(600_000)
        winner = "Amber" if vector["outcome"]["result"] == "win" else "Slate"
        await expect(page.locator(".headline")).to_contain_text(re.compile(f"{winner} wins.*{sentence}"))


async def test_a_chain_can_be_undone_or_stopped_by_keyboard(game, browser):
    await game.play(WIPE_OUT[:6])
    page = await take_over(browser, game, 0, device=DESKTOP)
    await point(page, 23).press("Enter")
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        await page.keyboard.press(key)
    await expect(point(page, 11)).to_have_accessible_name("Row 3, column 2, empty, jump here")
    await page.keyboard.press("Escape")
    await expect(point(page, 23)).to_have_accessible_name("Row 5, column 4, amber bead, 2 points, selected")
    await page.keyboard.press("Enter")
    await button(page, "Stop here").press("Enter")
    await game.slate.until(moves=[*WIPE_OUT[:6], [7, 23, 13]])
    await expect(point(page, 13)).to_be_focused()


async def test_a_point_closed_by_the_landing_limit_says_why(game, browser):
    *log, (_, origin, closed) = next(
        vector["moves"]
        for vector in vectors("beads")
        if vector.get("illegal", {}).get("rule") == "landing_limit"
    )
    await game.play(log)
    page = await take_over(browser, game, len(log) % 2)
    await tap(page, origin, closed)
    await expect(page.locator(".prompt")).to_contain_text("this bead has landed there 3 times")
    await expect(point(page, closed)).to_have_accessible_name(re.compile("closed by the landing limit"))


async def test_a_player_on_another_device_signs_to_take_their_seat(site, game, browser):
    wallet = BrowserWallet()
    wallet.key, wallet.hardware = game.wallets[1].key, True
    page = await browser.open(f"{site.url}/beads", wallet=wallet)
    await wallet.connect(page)
    await page.get_by_role("link", name="Back to your match").tap()
    await button(page, "Sign to take your seat").tap()
    await game.play([[1, 17, 12]])
    await expect(point(page, 0)).to_have_accessible_name(re.compile("Row 5, column 5, slate"))
    await make_move(page, [7, 17])
    await game.amber.until(moves=[[1, 17, 12], [2, 7, 17]])


async def test_the_try_it_board_answers_with_no_key_no_clock_and_no_verifier(site, browser):
    await site.stop_verifier()
    page = await browser.open(f"{site.url}/beads#/help")
    await make_move(page, [17, 12])
    await expect(page.locator(".beads-board")).to_have_attribute("data-board", "SSSSSss.ssSS.AAaasaaAAAAA")
    await expect(page.get_by_role("timer")).to_have_count(0)
    await button(page, "Start again").tap()
    await expect(page.locator(".movable")).to_have_count(4)

    lines = await page.locator(".beads-board path").get_attribute("d")
    ends = [[int(digit) for digit in line] for line in re.findall(r"M(\d),(\d)L(\d),(\d)", lines)]
    diagonals = [(x, y) for x, y, to_x, to_y in ends if x != to_x and y != to_y]
    assert (len(ends), len(diagonals)) == (56, 16)
    assert all((x + y) % 2 == 0 for x, y in diagonals)
