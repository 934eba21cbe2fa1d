"""Friends in a portal's frame."""

import pytest
from playwright.async_api import expect

from tests.leaderboard.boards.jump import PAGE, ROWS, jump_site, ranks
from tests.leaderboard.catalog.games import write
from tests.leaderboard.portals.stand_in import game_frame, press
from tests.support.wallets import Wallet


@pytest.mark.slow
async def test_friends_are_followed_in_a_frame_with_or_without_storage(tmp_path, clock, portal, browser):
    async with jump_site(tmp_path, clock, allow_origin=("*",)) as site:
        write(portal.uploads / "jump/index.html", PAGE % site.url)
        for sandboxed in (True, False):
            page = await browser.open(portal.page("jump", sandboxed=sandboxed))
            frame = game_frame(page)
            await frame.locator(ROWS).nth(1).get_by_role("button", name="Follow").click()
            await press(frame, "Your friends")
            await frame.get_by_label("Paste a friend's link").fill(
                f"{site.url}/games#/follow/{Wallet('p11').address}"
            )
            await page.keyboard.press("Enter")
            await expect(frame.get_by_role("button", name="Unfollow")).to_have_count(2)
            await press(frame, "Close")
            await press(frame, "Friends only")
            await expect(ranks(frame)).to_have_text(["2", "12"])
        await page.reload()
        await game_frame(page).get_by_role("radio", name="Overall").check()
        await expect(ranks(game_frame(page))).to_have_text(["1", "3"])
