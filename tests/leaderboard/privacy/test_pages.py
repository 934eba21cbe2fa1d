"""*Delete my data*, and the replays of a room, in a browser."""

import pytest
from playwright.async_api import expect

from tests.leaderboard.audit.steps import match
from tests.leaderboard.competitions.tournaments.cup import address
from tests.leaderboard.noku_page import press
from tests.leaderboard.privacy.crawling import every_table, holding
from tests.leaderboard.rounds import ROOM, posted
from tests.leaderboard.shell.steps import account_button, in_account, play_as_guest, sign_card
from tests.support.screens import check_screen

pytestmark = pytest.mark.slow


async def test_a_guest_deletes_their_data_once_they_have_confirmed_it(site, browser):
    page = await browser.open(site.url)
    guest = await play_as_guest(page)
    await sign_card(site, page, "Annabel")
    await expect(account_button(page)).to_contain_text("Annabel")
    await in_account(page, "Delete my data")
    await expect(page.get_by_role("button", name="Delete my data for good")).to_be_disabled()
    await check_screen(page)
    await page.get_by_label("I know that this cannot be undone").check()

    await page.context.set_offline(True)
    await press(page, "Delete my data for good")
    await expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    await page.context.set_offline(False)
    await press(page, "Delete my data for good")
    await expect(page.get_by_text("Your data is deleted.")).to_be_visible()
    assert holding(every_table(site), guest, "Annabel") == []
    async with page.expect_event("load"):
        await press(page, "Done")
    assert await play_as_guest(page) != guest


async def test_a_rooms_replay_opens_from_its_board_alone_and_a_match_outlives_its_player(site, browser):
    ticket_id = (await posted(site, "bob"))["ticket_id"]
    page = await browser.open(f"{site.url}/#/replay/{ticket_id}")
    await expect(page.get_by_text("This was played in a room.")).to_be_visible()
    await page.goto(f"{site.url}/#/room/{ROOM}")
    await page.locator(".ranking a").click()
    await press(page, "Check this score")
    await expect(page.get_by_text("This score checks out.")).to_be_visible()

    await page.goto(f"{site.url}/noku#/replay/{ticket_id}")
    await expect(page.locator(".arena")).to_be_visible()

    played = await match(site, "bob", "ann")
    site.command("erase", address("ann"), "--yes")
    await page.goto(f"{site.url}/beads#/replay/{played}")
    await expect(page.get_by_text("A deleted player").first).to_be_visible()
    await press(page, "Check this score")
    await expect(page.get_by_text("A player's data was deleted").first).to_be_visible()
