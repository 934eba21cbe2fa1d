"""A finished round is not lost while its ticket lives."""

import asyncio
import json
import re

import pytest
from nacl.signing import SigningKey
from playwright.async_api import expect

from rules.noku import NOKU
from tests.leaderboard.noku_page import FrozenRound, board_on, press
from tests.leaderboard.rounds import ROOM, ROOM_SETUP, standings
from tests.support.browser import LAN_HOST, BrowserWallet
from tests.support.games import noku_round
from tests.support.processes import ROOT
from tests.support.screens import check_screen

MOVES = noku_round(ROOM_SETUP, 70)[0]
WINNING = noku_round(ROOM_SETUP, 7)[0]
DASH = "\N{EN DASH}"


async def ranked_round(site, browser, wallet):
    page = await browser.open(f"{site.url}/#/room/{ROOM}", wallet=wallet, frozen=True)
    await wallet.connect(page)
    return page, await FrozenRound(page, site.clock).start()


async def post_and_read(page, text):
    await press(page, "Sign and post")
    await expect(page.locator(".result [role=status]")).to_contain_text(text)


async def flip_and_report(round, moves):
    def holds_the_last(answer):
        return answer.url.endswith("/reports") and moves[-1] in json.loads(answer.request.post_data)["moves"]

    async with round.page.expect_response(holds_the_last):
        for move in moves[:-1]:
            async with round.page.expect_response("**/reports"):
                await round.flip([move])
        await round.flip(moves[-1:])


async def finish_and_seal(round):
    async with round.page.expect_response("**/seals"):
        await round.finish()


async def posted_moves(site):
    (row,) = (await site.get(f"/api/noku/boards/{ROOM}"))["rows"]
    return (await site.get(f"/api/noku/entries/{row['ticket_id']}?room={ROOM}"))["moves"]


async def test_a_round_survives_reloads_a_declined_signature_another_account_and_a_lost_answer(site, browser):
    wallet = BrowserWallet()
    wallet.hardware = wallet.declines = True
    page, round = await ranked_round(site, browser, wallet)
    await round.flip(MOVES[:3])
    await page.reload()
    await expect(page.locator(".arena")).to_be_visible()
    await round.flip(MOVES[3:])
    await finish_and_seal(round)
    await post_and_read(page, "Test Wallet did not sign. Your round is kept")

    await round.run_to(300_000)
    await page.goto(site.url)
    await page.get_by_role("button", name="not posted yet").click()
    await round.run_to(301_000)
    wallet.declines, own_key = False, wallet.key
    await wallet.switch_account(page, SigningKey.generate())
    await post_and_read(page, "Switch to that account")
    await wallet.switch_account(page, own_key)

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await page.route("**/scores?*", lose_the_answer, times=1)
    await post_and_read(page, "cannot be reached")
    await post_and_read(page, "You are #1 of 1")
    assert (len(wallet.signed), await posted_moves(site)) == (1, MOVES)

    await page.get_by_role("link", name="Profile").click()
    await expect(page.locator(".figures div").first).to_have_text("Rounds1")


async def figures(page):
    """Rounds, wins, streak and best streak, and then the best score of each level."""
    await page.evaluate("location.hash = '#/profile'")
    return page.locator(".figures dd")


async def test_with_the_connection_lost_the_page_says_so_and_claims_only_what_counts(site, browser):
    wallet = BrowserWallet()
    page, round = await ranked_round(site, browser, wallet)
    played, counted = (NOKU.replay(ROOM_SETUP, moves).outcome for moves in (WINNING, WINNING[:2]))
    assert (played.result, counted.result) == ("win", "loss")
    await flip_and_report(round, WINNING[:2])
    await page.context.set_offline(True)
    await expect(page.locator(".aside [role=status]")).to_contain_text("The connection is down")
    await check_screen(page)
    await round.flip(WINNING[2:])
    await round.finish()
    await round.run_to(120_000)
    status, headline = page.locator(".result [role=status]"), page.get_by_role("heading", level=1)
    await expect(status).to_contain_text("It is not known yet which flips count")
    await expect(headline).to_have_text("Time is up")
    await expect(page.get_by_role("button", name="Sign and post")).to_be_hidden()

    await page.context.set_offline(False)
    await expect(status).to_contain_text(f"Without them the round scores {counted.score} tile")
    await expect(headline).to_contain_text(f"The bot wins {counted.score} tiles")
    assert (await board_on(page), wallet.signed) == (counted.board, [])
    await check_screen(page)
    await post_and_read(page, f"Verified: {counted.score} tile")
    assert (len(wallet.signed), await posted_moves(site)) == (1, WINNING[:2])
    await expect(await figures(page)).to_have_text(["1", "0", "0", "0", DASH, str(counted.score), DASH])
    await check_screen(page)


async def test_a_slow_ticket_and_requests_that_hang_at_the_end_cost_nothing(site, browser):
    wallet, tickets = BrowserWallet(), asyncio.Queue()
    page = await browser.open(f"{site.url}/#/room/{ROOM}", wallet=wallet, frozen=True)
    await wallet.connect(page)
    await page.route("**/tickets", tickets.put, times=1)
    await press(page, "Play ranked")
    slow = await tickets.get()
    answer = await slow.fetch()
    site.clock.advance(9000)
    await page.clock.fast_forward(9000)
    await expect(page.get_by_role("dialog")).to_contain_text("Waiting for the leaderboard")
    await slow.fulfill(response=answer)
    round = await FrozenRound(page, site.clock).started()

    await flip_and_report(round, MOVES[:-1])
    hung = asyncio.Queue()
    await page.route(re.compile("/(reports|seals)$"), hung.put)
    await round.flip(MOVES[-1:])
    await round.finish()
    while not (await hung.get()).request.url.endswith("seals"):
        pass
    await page.route(re.compile("/(reports|seals)$"), lambda route: route.continue_())
    await round.run_to(NOKU.clock_ms + 3000)
    await post_and_read(page, "Verified")
    assert await posted_moves(site) == MOVES


async def test_a_corrected_date_moves_nothing_and_sleep_does(site, browser):
    page, round = await ranked_round(site, browser, BrowserWallet())
    timer = page.get_by_role("timer")

    async def move_the_date(by_ms):
        """Uptime stands still meanwhile, as it does in a correction and may in sleep."""
        await round.run_to(round.at_ms + 250)
        async with page.expect_response("**/reports") as asked:
            await page.clock.set_system_time((await page.evaluate("Date.now()") + by_ms) / 1000)
            await page.evaluate("dispatchEvent(new Event('focus'))")
        await (await asked.value).finished()

    await round.run_to(5000)
    for by_ms in (3_600_000, -7_000_000):
        await move_the_date(by_ms)
        await expect(timer).to_contain_text("0:40")
    site.clock.advance(20_000)
    await move_the_date(20_000)
    await expect(timer).to_contain_text("0:20")

    await page.goto("about:blank")
    await page.clock.set_system_time(86_400)
    await page.go_back()
    await expect(timer).to_contain_text("0:20")


async def test_a_round_that_ends_off_screen_counts_once_and_its_time_runs_out_in_plain_words(site, browser):
    page, round = await ranked_round(site, browser, BrowserWallet())
    address = page.url
    await flip_and_report(round, MOVES[:2])
    rounds = (await figures(page)).first
    await expect(rounds).to_have_text("0")
    await round.run_to(NOKU.clock_ms + 1000)
    await expect(rounds).to_have_text("1")

    await page.get_by_role("link", name="Play", exact=True).click()
    link = page.get_by_role("button", name="not posted yet")
    await expect(link).to_contain_text("9:56 left")
    await round.run_to(NOKU.clock_ms + 61_000)
    await expect(link).to_contain_text("8:56 left")
    await check_screen(page)
    await link.click()
    await round.run_to(NOKU.clock_ms + 590_000)
    await expect(page.locator(".result")).to_contain_text("0:07 left to post")
    await round.run_to(NOKU.clock_ms + 600_000)
    for _ in range(2):
        await expect(page.locator(".result [role=status]")).to_contain_text("has run out")
        await expect(page.get_by_role("button", name="Sign and post")).to_be_hidden()
        await page.reload()
    assert page.url == address
    await expect((await figures(page)).first).to_have_text("1")


async def test_a_tab_that_slept_takes_up_what_the_other_posted(site, browser):
    page, round = await ranked_round(site, browser, BrowserWallet())
    sleeper = await page.context.new_page()
    await sleeper.goto(page.url)
    await expect(sleeper.locator(".countdown")).to_be_visible()
    # It hears of no change, as a frozen tab does not.
    deafen = "addEventListener('storage', (event) => event.stopImmediatePropagation(), true)"
    await sleeper.evaluate(deafen)
    await round.flip(WINNING)
    await finish_and_seal(round)
    await post_and_read(page, "Verified")
    await round.run_to(NOKU.clock_ms + 3000)
    await expect(sleeper.locator(".result [role=status]")).to_contain_text("Verified")
    await expect(sleeper.get_by_role("heading", level=1)).to_contain_text("You win!")
    score = str(NOKU.replay(ROOM_SETUP, WINNING).outcome.score)
    await expect(await figures(sleeper)).to_have_text(["1", "1", "1", "1", DASH, score, DASH])


async def with_live_tickets(site, stored):
    """It holds a sealed round and a running one. Their tickets are drawn again, at the same times."""
    values = {key: json.loads(text)["value"] for key, text in json.loads(stored).items()}
    heads = values.get("noku-pending") or [values[key] for key in values if re.fullmatch(r"round-\w+", key)]
    sealed, running = sorted(heads, key=lambda head: head["startsAt"])

    async def draw_again(head):
        nonlocal stored
        issued = await site.post("/api/noku/tickets", wallet=head["wallet"], room=ROOM)
        stored = stored.replace(head["id"], issued["ticket_id"]).replace(head["ticket"], issued["ticket"])
        return issued["ticket"]

    ticket = await draw_again(sealed)
    site.clock.advance(48_000)
    seal = (await site.post("/api/noku/seals", ticket=ticket, moves=[]))["seal"]
    site.clock.advance(1000)
    ticket = await draw_again(running)
    for count, after_ms in ((1, 3000), (2, 7000)):
        site.clock.advance(after_ms)
        await site.post("/api/noku/reports", ticket=ticket, moves=MOVES[:count])
    return json.loads(stored.replace(sealed.get("seals", sealed)["seal"], seal))


@pytest.mark.parametrize("release", ["0.1", "0.2"])
async def test_what_a_released_page_stored_opens_whole_and_each_round_counts_once(site, browser, release):
    stored = await with_live_tickets(site, (ROOT / f"tests/stored/browser-{release}.json").read_text())
    page = await browser.open(site.url, frozen=True)
    await page.clock.fast_forward(59_000)
    await page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    await page.reload()
    await expect(page.get_by_label("Hard")).to_be_checked()
    await page.get_by_role("button", name="still running").click()
    await expect(page.locator(".arena")).to_be_visible()
    running = FrozenRound(page, site.clock)
    running.at_ms = 7000
    await running.flip(MOVES[2:])
    await finish_and_seal(running)
    await post_and_read(page, "Verified")
    assert await posted_moves(site) == MOVES

    await page.get_by_role("link", name="Play", exact=True).click()
    await page.get_by_role("button", name="not posted yet").click()
    await running.run_to(running.at_ms + 1000)
    await post_and_read(page, "Verified")
    await expect((await figures(page)).first).to_have_text("2")
    await page.get_by_role("link", name="Rooms").click()
    await expect(page.get_by_role("link", name="Friday duel")).to_be_visible()


async def test_a_ticket_that_comes_after_the_player_has_left_starts_no_round(site, browser):
    wallet, tickets = BrowserWallet(), asyncio.Queue()
    page = await browser.open(f"{site.url}/#/room/{ROOM}", wallet=wallet, frozen=True)
    await wallet.connect(page)
    await page.route("**/tickets", tickets.put, times=1)
    await press(page, "Play ranked")
    slow = await tickets.get()
    await page.evaluate("location.hash = '#/'")
    await page.clock.fast_forward(500)
    await expect(page.get_by_role("dialog")).to_contain_text("Waiting for the leaderboard")
    await slow.continue_()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await expect(page.locator("main")).to_contain_text("Out-flip the bot")
    await expect(page.get_by_role("button", name="still running")).to_have_count(0)
    await page.clock.fast_forward(700_000)
    await expect((await figures(page)).first).to_have_text("0")


async def test_a_reload_or_back_starts_no_practice_round(site, browser):
    page = await browser.open(site.url, frozen=True)
    await (await FrozenRound(page, site.clock).start("Practice")).finish()
    await check_screen(page)
    await page.get_by_role("link", name="How to").click()
    for come_back in (page.go_back, page.reload):
        await come_back()
        await expect(page.locator("main")).to_contain_text("Start a round when you are ready")
        await page.clock.fast_forward(60_000)
    await check_screen(page)
    await FrozenRound(page, site.clock).start("Practice")
    await expect((await figures(page)).first).to_have_text("1")


async def test_a_second_tab_follows_the_round_and_a_post_that_is_too_early_is_waited_out(site, browser):
    page, round = await ranked_round(site, browser, BrowserWallet())
    other_tab = await page.context.new_page()
    await other_tab.goto(page.url)
    await expect(other_tab.locator(".countdown")).to_be_visible()
    await round.flip(MOVES[:2])
    await expect(other_tab.locator(".arena .tile").nth(MOVES[1][1])).to_have_attribute("data-owner", "blue")
    site.clock.advance(-6000)
    await finish_and_seal(round)
    assert await board_on(other_tab) == await board_on(page)

    async with page.expect_response("**/scores?*") as first_answer:
        await press(page, "Sign and post")
    assert (await (await first_answer.value).json())["reason"] == "too_early"
    site.clock.advance(2000)
    await page.clock.resume()
    await expect(page.locator(".notice.good")).to_be_visible()
    assert await posted_moves(site) == MOVES[:2]


@pytest.mark.databases("sqlite", "postgres")
async def test_a_guest_posts_from_a_plain_http_address(site, browser):
    page = await browser.open(site.url.replace("127.0.0.1", LAN_HOST), frozen=True)
    assert await page.evaluate("crypto.subtle === undefined")
    await press(page, "Play ranked")
    await page.get_by_role("button", name="Play as a guest").click()
    await finish_and_seal(await FrozenRound(page, site.clock).started())
    await post_and_read(page, "Verified")

    await page.get_by_role("link", name="See the board").click()
    await page.reload()
    await expect(page.locator(".ranking [aria-current] .chip")).to_have_text("guest")
    assert len(await standings(site, "easy")) == 1


async def test_a_round_goes_on_through_an_outage_of_the_host_and_counts_whole(site, browser):
    page, round = await ranked_round(site, browser, BrowserWallet())
    async with page.expect_response("**/reports"):
        await round.flip(MOVES[:1])
    await site.stop()
    await round.flip(MOVES[1:])
    await round.finish()
    await round.run_to(120_000)
    status = page.locator(".result [role=status]")
    await expect(status).to_contain_text("Keep this page open")
    await check_screen(page)

    await site.start()
    await page.clock.resume()
    await expect(page.get_by_role("button", name="Sign and post")).to_be_visible()
    site.clock.advance(60_000)
    await post_and_read(page, "Verified")
    assert await posted_moves(site) == MOVES
