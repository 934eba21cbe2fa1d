"""What Reversi and Mines show on a small phone before the first move."""

from playwright.async_api import expect

from tests.examples.games import GAMES
from tests.leaderboard.catalog.games import GameSite


async def test_nobody_has_passed_in_reversi_and_a_large_field_of_mines_fits_fingers(tmp_path, clock, browser):
    async with GameSite(tmp_path, clock, games=GAMES) as site:
        page = await browser.open(f"{site.url}/games/reversi/1/")
        await expect(page.locator("#news")).to_have_text("Your move.")

        await page.set_viewport_size({"width": 320, "height": 568})
        await page.goto(f"{site.url}/games/mines/1/")
        await page.get_by_role("radio", name="Large").check()
        cells = page.locator("#field button")
        await expect(cells).to_have_count(480)
        await page.evaluate("scrollTo(0, 0)")
        await cells.last.tap()
        assert (await cells.last.bounding_box())["width"] >= 30
        for part in (cells.last, page.locator("#time"), page.locator("#flagging")):
            await expect(part).to_be_in_viewport(ratio=0.95)
