"""Tournaments in a phone's browser."""

import re

import pytest
from playwright.async_api import expect

from leaderboard.competitions.tournaments.tournament import CALL_MS, CHECK_IN_MS
from tests.leaderboard.catalog.games import game_site, write
from tests.leaderboard.competitions.tournaments.cup import HOUR_MS, Cup, address
from tests.support.browser import BrowserWallet
from tests.support.games import WIPE_OUT
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

pytestmark = pytest.mark.slow

TITLE = "<img src=x> Friday cup"
GOLF_PAGE = """<!doctype html><body><script type="module">
  import { connect } from "../../../sdk.js";
  document.body.append((await connect("golf/1")).account());
</script>"""


async def visit(browser, url, name):
    wallet = BrowserWallet()
    wallet.key = Wallet(name).key
    page = await browser.open(url, wallet=wallet, locale="en-GB", timezone_id="UTC")
    await wallet.connect(page)
    return page


async def press(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def follow(page, name):
    await page.get_by_role("link", name=name, exact=True).click()


async def come_back(page):
    """As a phone does that wakes, so that the page asks at once."""
    await page.evaluate("dispatchEvent(new Event('online'))")


async def test_a_player_makes_edits_and_cancels_a_tournament(site, browser):
    page = await visit(browser, f"{site.url}/games#/tournaments", "maker")
    await follow(page, "Make a tournament")
    await page.get_by_label("Title").fill(TITLE)
    await check_screen(page)
    await page.get_by_label("Start").fill("2001-01-01T10:00")
    await press(page, "Make tournament")
    await expect(page.get_by_role("alert")).to_contain_text("must be in the future")
    await page.get_by_label("Start").fill("2027-01-16T10:00")
    await press(page, "Make tournament")
    await expect(page.get_by_role("heading", level=1)).to_have_text(TITLE)

    await follow(page, "Edit")
    await page.get_by_label("Format").select_option("knockout")
    await press(page, "Save changes")
    await expect(page.get_by_text("Beads · Knockout")).to_be_visible()
    await Cup(site, page.url.rpartition("/")[2]).post("a", "sign-ups")
    await come_back(page)
    await expect(page.get_by_text("Players · 1 of 256")).to_be_visible()
    await check_screen(page)

    await press(page, "Remove a player")
    await page.get_by_role("dialog").get_by_role("button", name=address("a")[:4]).click()
    await press(page, "Yes, remove")
    await expect(page.get_by_text("Nobody has signed up.")).to_be_visible()
    await press(page, "Cancel tournament")
    await press(page, "Yes, cancel it")
    await expect(page.get_by_text("It was cancelled")).to_be_visible()
    await follow(page, "All tournaments")
    await follow(page, "Mine")
    await expect(page.get_by_role("link", name=TITLE)).to_contain_text("Cancelled")
    await check_screen(page)


async def test_a_player_is_called_from_another_screen_and_ends_on_the_podium(site, browser):
    cup = await Cup.make(site, title=TITLE)
    await cup.post("rival", "sign-ups")
    page = await visit(browser, f"{site.url}/games#/tournament/{cup.id}", "me")
    await press(page, "Sign up")
    await expect(page.get_by_text("Come back to check in")).to_be_visible()

    await page.goto(f"{site.url}/noku#/boards")
    call = page.get_by_role("complementary", name="Tournament call")
    await cup.wait(HOUR_MS - CHECK_IN_MS)
    await come_back(page)
    await call.get_by_role("link", name="Check in").click()
    await press(page, "Check in")
    await expect(page.get_by_text("You are checked in")).to_be_visible()
    await cup.post("rival", "check-ins")

    await page.goto(f"{site.url}/noku#/profile")
    await site.restart()
    await cup.wait(CHECK_IN_MS)
    await expect(call).to_contain_text("Come now")
    await expect(page).to_have_title(re.compile("Come now"))
    await check_screen(page)
    await call.get_by_role("link", name="Play").click()
    await press(page, "I'm ready")
    await expect(page.get_by_text(re.compile("^Waiting for"))).to_be_visible()
    await expect(call).to_be_empty()
    await check_screen(page)

    await cup.wait(CALL_MS)
    await follow(page, "Back to the tournament")
    await expect(page.get_by_text("You finished 1st of 2.")).to_be_visible()
    await expect(page.get_by_text("It has no podium")).to_be_visible()

    played = await Cup.start(site, ["me", "rival"], by_operator=True, title=TITLE)
    await played.win("me")
    await page.goto(f"{site.url}/games#/tournament/{played.id}")
    await page.get_by_role("list", name="Podium").get_by_role("link").first.click()
    await expect(page.get_by_role("heading", name=re.compile("Honours · 1 . 1st"))).to_be_visible()
    await check_screen(page)
    await page.goto(f"{site.url}/noku#/profile")
    await expect(page.get_by_role("link", name=TITLE)).to_contain_text("1st of 2")
    await check_screen(page)


async def test_a_game_folders_page_calls_its_player_too(tmp_path, clock, browser):
    async with game_site(tmp_path, clock) as site:
        write(site.golf / "page/index.html", GOLF_PAGE)
        await site.restart()
        await Cup.start(site, "ab")
        page = await visit(browser, f"{site.url}/games/golf/1/", "a")
        call = page.get_by_role("complementary", name="Tournament call")
        await expect(call).to_have_css("position", "fixed")
        await expect(call).to_contain_text("Come now")
        await press(page, "Hide this call")
        await expect(call).to_be_empty()


async def test_a_visitor_follows_a_swiss_and_watches_a_board(site, browser):
    cup = await Cup.start(site, "abcde")
    page = await browser.open(f"{site.url}/games#/tournament/{cup.id}")
    await cup.win("a", sign=False)
    live = await cup.answer_call("d")
    await live.get_ready()
    await cup.wait()
    await come_back(page)
    await expect(page.get_by_text("Unverified results: 1.")).to_be_visible()
    await check_screen(page)
    await press(page, "Boards")
    await expect(page.get_by_role("link", name="Live: watch")).to_be_visible()
    await check_screen(page)

    await page.context.set_offline(True)
    await expect(page.get_by_text("This may be out of date.")).to_be_visible()
    await page.context.set_offline(False)
    await page.get_by_role("link", name="Live: watch").click()
    await expect(page.get_by_text("You are watching.")).to_be_visible()
    await live.finish(WIPE_OUT)
    await cup.wait()
    await follow(page, "Back to the tournament")
    await expect(page.get_by_text("Round 2 of 3")).to_be_visible()
    standings = page.get_by_role("list", name="Standings")
    await expect(standings.get_by_role("img", name="Round 1: won", exact=True)).to_have_count(2)
    await expect(standings.get_by_role("img", name="Round 1: a bye")).to_have_count(1)
    await check_screen(page)
    await press(page, "Boards")
    await press(page, "1")
    await page.get_by_role("link", name=re.compile(r"\bVerified")).click()
    await expect(page).to_have_url(re.compile("/beads#/replay/"))


async def test_a_knockout_has_a_bracket_and_a_player_can_withdraw(site, browser):
    cup = await Cup.start(site, "abcdef", format="knockout", by_operator=True)
    page = await visit(browser, f"{site.url}/games#/tournament/{cup.id}", "a")
    await cup.give_up("e")
    await expect(page.get_by_text("You have a bye.")).to_be_visible()
    bracket = page.get_by_role("region", name="Bracket")
    await expect(bracket.get_by_role("heading")).to_have_text(["Quarter-finals", "Semi-finals", "Final"])
    await expect(bracket.get_by_text("Walkover")).to_be_visible()
    await check_screen(page)

    await cup.give_up("f")
    await expect(page.get_by_role("link", name="Go to your match")).to_be_visible()
    await press(page, "Withdraw")
    await press(page, "Yes, withdraw")
    await expect(page.get_by_text("You are withdrawn")).to_be_visible()
    await cup.win("b")
    await cup.win("b")
    await expect(page.get_by_role("list", name="Podium").get_by_role("listitem")).to_have_count(3)
    await press(page, "Standings")
    await check_screen(page)
