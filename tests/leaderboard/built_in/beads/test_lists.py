"""The ladder, a history, a replay and the live matches: offline, past the end, after Back and by link."""

import re

import pytest
from playwright.async_api import expect

from leaderboard.accepts import entries
from leaderboard.accepts.projections import count_some
from leaderboard.accepts.records import read_record
from leaderboard.built_in import beads
from leaderboard.ratings.ladder import Ladder
from leaderboard.storage import lock
from tests.leaderboard.built_in.beads.steps import button
from tests.leaderboard.live.players import Game
from tests.leaderboard.simulated import record
from tests.support.games import WIPE_OUT
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

LADDER = Ladder(beads.GAME.name)
pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")

CHAMPION = Wallet("amber").address
NONE = re.compile("No match|No replay|No player|No invitation|Nobody")


def add_wins(db, count):
    lock(db, entries.LOCK)
    for number in range(count):
        text = record(number, game=LADDER.game, wallet=CHAMPION, opponent=Wallet(number).address)
        entries.add(db, read_record(text))
        count_some(db, LADDER)


async def test_each_list_fits_tells_the_truth_and_keeps_its_place(site, game, browser):
    await site.database.write(add_wins, 38)
    ticket_id = (await game.finish(WIPE_OUT))["ticket"]["id"]
    await Game.start(site, "ada", "ben")
    page = await browser.open(f"{site.url}/beads", reduced_motion="reduce")
    main = page.locator("main")

    async def visit(path):
        await page.evaluate("(path) => (location.hash = path)", f"#/{path}")

    for path, sign in {
        "ladder/-1": "40 players",
        f"player/{CHAMPION}).": "39 won",
        f"Replay/{ticket_id.upper()}.": "Amber wins",
        "watch": "0 moves",
        "help": "Try it",
        "replay/12": "No replay here",
    }.items():
        await visit(path)
        await expect(main).to_contain_text(sign)
        await check_screen(page)
    for path, heading in {
        "player/abc": "No player here",
        "match/12": "No match here",
        "join": "No invitation here",
        "match/": "No match here",
        "replay": "No replay here",
    }.items():
        await visit(path)
        await expect(page.get_by_role("heading")).to_have_text(heading)

    for path, total in ((f"player/{CHAMPION}/9", 39), ("ladder/3", 40)):
        await visit(path)
        await expect(main).to_contain_text(f"past the end. The list has {total}")
    await button(page, "Go to the last page").press("Enter")
    last_row = page.locator('[data-rank="40"] a')
    await last_row.press("Enter")
    await expect(main).to_contain_text("0 won · 1 lost")
    await page.go_back()
    await expect(last_row).to_be_in_viewport()
    await expect(last_row).to_be_focused()

    await page.locator('[data-rank="40"]').get_by_role("button", name="Follow").click()
    await button(page, "Friends only").click()
    await expect(page.locator(".ranking .rank")).to_have_text(["40"])
    await visit("help")

    await page.context.set_offline(True)
    for path in ("ladder", f"player/{CHAMPION}", f"join/{game.link}", f"replay/{ticket_id}", "watch"):
        await visit(path)
        await expect(main).to_contain_text("cannot be reached")
        await expect(main).not_to_contain_text(NONE)
    await page.context.set_offline(False)
    await expect(page.locator(".live-match")).to_have_count(1)
    await expect(main).not_to_contain_text("cannot be reached")
