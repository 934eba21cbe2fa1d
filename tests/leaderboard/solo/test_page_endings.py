"""How a round ends for its player, on a small phone."""

from playwright.async_api import expect

from rules.noku import NOKU
from tests.leaderboard.noku_page import FrozenRound, press
from tests.leaderboard.rounds import ROOM, ROOM_SETUP, posted, score_of, signed_card
from tests.leaderboard.solo.test_page_posting import (
    DASH,
    WINNING,
    figures,
    finish_and_seal,
    flip_and_report,
    ranked_round,
)
from tests.support.browser import PHONE, BrowserWallet
from tests.support.games import noku_round
from tests.support.screens import FINISH_ANIMATIONS, check_screen

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
COUNT_NOTES = """window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };"""


async def boxes_above_the_tabs(page):
    # While taps are held, Playwright would scroll to find a way to click.
    await page.evaluate(FINISH_ANIMATIONS)
    boxes = [await page.get_by_role("button", name=name).bounding_box() for name in ("Play again", "Share")]
    tabs = await page.get_by_role("navigation", name="Sections").bounding_box()
    assert all(0 < box["y"] <= tabs["y"] - box["height"] for box in boxes)
    return boxes


async def test_a_post_is_told_its_places_gained_and_who_is_ahead(site):
    logs = [noku_round(ROOM_SETUP, every)[0][:7] for every in (7, 70)] + [WINNING, []]
    logs = {score_of(ROOM_SETUP, moves): moves for moves in logs}
    worst, *_, best = sorted(logs)

    async def post(name, score):
        progress = (await posted(site, name, moves=logs[score]))["progress"]
        ahead = progress["ahead"]
        return progress["best_before"], progress["places_gained"], ahead and (ahead["rank"], ahead["score"])

    assert await post("first", worst) == (None, 0, None)
    assert await post("second", worst) == (None, 0, (1, worst))
    assert await post("amber", worst) == (None, 0, (2, worst))
    assert await post("amber", best) == (worst, 2, None)
    assert await post("amber", worst) == (best, 0, None)


async def test_a_new_best_is_news_and_leads_on_to_a_friend_the_board_and_another_round(site, browser):
    await posted(site, "amber", moves=noku_round(ROOM_SETUP, 7)[0])
    await site.post("/api/cards", **await signed_card(site, "amber", "W" * 16))
    for number in range(9):
        await posted(site, number, moves=[])
    better = noku_round(ROOM_SETUP, 40)[0]
    wallet = BrowserWallet()
    page = await browser.open(
        f"{site.url}/#/room/{ROOM}",
        wallet=wallet,
        device=SMALL_PHONE,
        frozen=True,
        permissions=["clipboard-read", "clipboard-write"],
        prepare=lambda context: context.add_init_script(COUNT_NOTES),
    )
    await wallet.connect(page)
    news = page.locator(".news")

    await finish_and_seal(await FrozenRound(page, site.clock).start())
    await expect(page.get_by_role("button", name="Sign and post")).to_be_visible()
    before = await boxes_above_the_tabs(page)
    await press(page, "Sign and post")
    await expect(news.locator("strong")).to_have_text("On the board at #11")
    await expect(page.locator(".sparks")).to_have_count(0)
    assert await boxes_above_the_tabs(page) == before
    await page.wait_for_function("notes > 0")
    await press(page, "Sound")
    await page.evaluate("notes = 0")

    await press(page, "Play again")
    round = await FrozenRound(page, site.clock).started()
    await page.get_by_role("link", name="Leave").click()
    await expect(page.get_by_role("dialog")).to_contain_text("most likely as a loss")
    address = page.url
    await page.go_back()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.url == address
    await flip_and_report(round, better)
    await finish_and_seal(round)
    await press(page, "Sign and post")
    best = score_of(ROOM_SETUP, WINNING)
    await expect(news).to_have_text(f"New best! Up 9 places to #2Next to beat: {'W' * 16}, {best} tiles")
    await expect(page.locator(".sparks")).to_have_count(1)
    assert await page.evaluate("notes") == 0
    await check_screen(page)

    await press(page, "Share")
    await expect(page.get_by_text("Result copied")).to_be_visible()
    boast, link = (await page.evaluate("navigator.clipboard.readText()")).splitlines()
    assert boast.startswith(f"I scored {score_of(ROOM_SETUP, better)} tile")
    await page.get_by_role("link", name="See the board").click()
    await expect(page.locator(".ranking [aria-current]")).to_be_in_viewport(ratio=1)
    await page.goto(link)
    await expect(page.get_by_text(wallet.address)).to_be_hidden()
    await page.get_by_text("Details").click()
    await expect(page.get_by_text(wallet.address)).to_be_visible()


async def test_a_win_that_is_played_offline_until_it_expires_is_no_win(site, browser):
    page, round = await ranked_round(site, browser, BrowserWallet())
    await page.context.set_offline(True)
    await round.flip(WINNING)
    await round.finish()
    await round.run_to(NOKU.clock_ms + 601_000)
    await expect(page.get_by_role("heading", level=1)).to_have_text("No result")
    await expect(page.get_by_role("button", name="Share")).to_be_disabled()
    await expect(await figures(page)).to_have_text(["1", "0", "0", "0", DASH, DASH, DASH])
    await expect(page.locator(".badge.earned")).to_have_count(0)


async def test_back_closes_one_sheet_and_passes_over_those_that_were_closed(site, browser):
    page = await browser.open(f"{site.url}/noku#/how")
    sheets = page.get_by_role("dialog")
    await page.get_by_role("link", name="Rooms").click()
    await press(page, "Connect")
    await press(page, "Bring a saved guest key")
    for left in (1, 0):
        await page.go_back()
        await expect(sheets).to_have_count(left)
    await expect(page).to_have_url(f"{site.url}/noku#/rooms")

    await press(page, "Connect")
    await press(page, "Close")
    await page.go_back()
    await expect(page).to_have_url(f"{site.url}/noku#/how")
    await press(page, "Connect")
    await page.evaluate("location.hash = '#/profile'")
    await expect(sheets).to_have_count(0)
