"""Events in a phone's browser. Each page's own clock says 1970, so its countdowns must go by the site's."""

import re

import pytest
from playwright.async_api import expect

from leaderboard.competitions.terms import DAY_MS
from tests.leaderboard.catalog.games import GameSite, write
from tests.leaderboard.competitions.events.players import HOUR_MS, daily, players, settle
from tests.leaderboard.noku_page import FrozenRound, press
from tests.leaderboard.rounds import posted, score_of
from tests.leaderboard.sub_path import under_sub_path
from tests.support.browser import BrowserWallet
from tests.support.folders import add_game
from tests.support.games import noku_round
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

pytestmark = pytest.mark.slow

TITLE = "<img src=x> Friday cup"
ADDING_PAGE = """<!doctype html><button>Add</button><output></output><script type="module">
  import { connect } from "../../../sdk.js";
  const game = await connect("adding/1");
  document.querySelector("button").onclick = async () => {
    const round = await game.start();
    await round.play(5);
    round.end();
    document.querySelector("output").append(`Place ${(await round.post()).rank}`);
  };
  document.body.append("Ready");
</script>"""


async def visit(browser, url, name, **options):
    wallet = BrowserWallet()
    wallet.key = Wallet(name).key
    clipboard = ["clipboard-read", "clipboard-write"]
    page = await browser.open(
        url, wallet=wallet, frozen=True, permissions=clipboard, locale="en-GB", **options
    )
    await wallet.connect(page)
    return page


async def follow(page, name):
    await page.get_by_role("link", name=name, exact=True).click()


async def shows(page, text):
    await expect(page.locator("main")).to_contain_text(text)


async def copied(page, button):
    await press(page, button)
    await expect(page.get_by_text("copied.")).to_be_visible()
    return await page.evaluate("navigator.clipboard.readText()")


async def play_a_try(page, site, every_steps):
    """From the event's page and back to it. Gives the score."""
    await follow(page, "Play")
    async with page.expect_response("**/tickets") as drawn:
        round = await FrozenRound(page, site.clock).start("Play for the event")
    setup = (await (await drawn.value).json())["setup"]
    moves = noku_round(setup, every_steps)[0]
    await round.flip(moves)
    await round.finish()
    await press(page, "Sign and post")
    await shows(page, "Verified")
    await page.locator("main").get_by_role("link", name="the event").first.click()
    return score_of(setup, moves)


async def test_two_players_use_up_their_tries_and_read_the_final_table_after_a_restart(site, clock, browser):
    with under_sub_path(site) as proxy:
        ann = await visit(browser, f"{proxy}/play/", "ann", timezone_id="Asia/Kolkata")
        await follow(ann, "Events")
        await follow(ann, "Make an event")
        await ann.get_by_label("Title").fill(TITLE)
        await ann.get_by_label(re.compile("^Start")).fill("2027-01-15T14:30")
        await ann.get_by_label(re.compile("^End")).fill("2027-01-15T14:00")
        await press(ann, "Make event")
        await shows(ann, "The end must be")
        await check_screen(ann)
        await ann.get_by_label(re.compile("^End")).fill("2027-01-15T15:30")
        await press(ann, "Make event")
        await shows(ann, "Starts in 1:00:00")
        await follow(ann, "Edit")
        await ann.get_by_label("Tries for each player").fill("2")
        await press(ann, "Save changes")
        await shows(ann, "Noku · level easy · 2 tries")
        await expect(ann.get_by_role("heading", level=1)).to_have_text(TITLE)
        await shows(ann, re.compile("From Fri.* 14:30 GMT.5:30"))
        link = await copied(ann, "Share link")
        assert link.startswith(f"{proxy}/play/games#/event/")

        bob = await visit(browser, f"{link}.", "bob", timezone_id="Europe/London")
        await shows(bob, re.compile("From Fri.* 0?9:00 GMT"))
        await expect(bob.get_by_role("link", name=re.compile("^(Edit|Play)$"))).to_have_count(0)
        clock.advance(HOUR_MS)
        for page in (ann, bob):
            await page.clock.fast_forward(HOUR_MS)
            await shows(page, "Ends in 1:00:00")

        best = {}
        for name, page, paces in (("ann", ann, (300, 200)), ("bob", bob, (15, 400))):
            best[name] = max([await play_a_try(page, site, each) for each in paces])
            await shows(page, "You have used all your tries.")
        await expect(bob.locator(".ranking li")).to_have_count(2)
        await expect(bob.locator(".ranking a[href], a[download]")).to_have_count(0)
        await check_screen(bob)

        await site.stop()
        await bob.clock.fast_forward(20_000)
        await shows(bob, "This may be out of date.")
        clock.advance(2 * HOUR_MS)
        await site.start()
        await settle(site)
        await bob.clock.fast_forward(20_000)
        await expect(bob.get_by_role("heading", name="Final table")).to_be_visible()
        order = sorted(best, key=best.get, reverse=True)
        rows = [re.compile(f"{Wallet(name).address[:4]}.*{best[name]} tile") for name in order]
        await expect(bob.locator(".ranking li")).to_have_text(rows)
        result = await copied(bob, "Share result")
        assert f"#{order.index('bob') + 1} of 2\n{link}" in result
        download = await bob.locator("a[download]").get_attribute("href")
        assert Wallet("ann").address in await (await bob.request.get(download)).text()
        await bob.locator(".ranking a").first.click()
        await expect(bob.locator(".arena")).to_be_visible()


async def test_a_challenge_is_sent_from_a_replay_and_both_see_its_answer_and_a_maker_manages(site, browser):
    entry = await posted(site, "ann", level="easy")
    ann = await visit(browser, f"{site.url}/#/replay/{entry['ticket_id']}", "ann")
    await press(ann, "Challenge a friend")
    await shows(ann, "None yet")
    await expect(ann.get_by_role("link", name="Play", exact=True)).to_have_count(0)
    bob = await visit(browser, await copied(ann, "Send the link"), "bob")
    score = await play_a_try(bob, site, 200)
    await ann.clock.fast_forward(20_000)
    for page, label in ((ann, "Best answer"), (bob, "Your answer")):
        sides = [re.compile(f"To beat{entry['score']} tile"), re.compile(f"{label}{score} tile")]
        await expect(page.locator(".side")).to_have_text(sides)
    await shows(bob, f"{Wallet('ann').address[-4:]} is ahead.")
    await check_screen(bob)

    await follow(ann, "All events")
    await follow(ann, "Mine")
    await ann.get_by_role("link", name="Noku challenge").click()
    await press(ann, "Remove a player")
    await ann.get_by_role("dialog").locator(".option").click()
    await check_screen(ann)
    await press(ann, "Yes, remove")
    await shows(ann, "None yet")
    await bob.clock.fast_forward(20_000)
    await shows(bob, "You were removed")
    await press(ann, "Cancel event")
    await press(ann, "Yes, cancel it")
    await shows(ann, "called off")


async def test_the_front_page_leads_to_each_daily_with_its_streak_and_past_days(
    tmp_path, clock, browser, database_url
):
    folder = add_game(tmp_path / "games", "adding/1", title="Adding")
    write(folder / "page/index.html", ADDING_PAGE)
    async with GameSite(tmp_path, clock, games=folder, database=database_url) as site:
        [ann] = await players(site, "ann")
        await ann.play(await daily(site))
        clock.advance(DAY_MS)
        await ann.sign_in()
        await ann.play(await daily(site))
        await settle(site)
        site.command("events", "feature", (await ann.make(title="W" * 60))["id"])

        page = await visit(browser, site.url, "ann")
        await shows(page, "1 player · you: #1 · 2 tries left · 2-day streak")
        await shows(page, "Featured" + "W" * 60)
        await check_screen(page)
        await page.get_by_role("link", name="Daily Adding").click()
        await follow(page, "Play")
        await expect(page.get_by_text("Ready")).to_be_visible()
        await press(page, "Add")
        await expect(page.locator("output")).to_have_text("Place 1")

        await page.goto(f"{site.url}/noku")
        await follow(page, "Daily challenge")
        await shows(page, "A second key could practise on it")
        await shows(page, "Ends in 15:58:24")
        assert "2 days in a row" in await copied(page, "Share result")
        await check_screen(page)
        await shows(page, "Tries left2")
        await follow(page, "Play")
        await shows(page, "A try is spent as it starts")
        await check_screen(page)
        await page.go_back()
        await page.get_by_role("link", name="15 Jan 2027").click()
        await expect(page.get_by_role("heading", name="Final table")).to_be_visible()
        await page.goto(f"{site.url}/games#/event/cut-short")
        await shows(page, "There is no such event.")
        await check_screen(page)
