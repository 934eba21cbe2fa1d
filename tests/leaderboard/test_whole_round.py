"""The real command, its own verifier, real Chromium and the real 45 seconds."""

import json
import urllib.request

from playwright.async_api import TimeoutError as PageTimeout
from playwright.async_api import expect

from rules.noku import NOKU
from tests.leaderboard.noku_page import FrozenRound, board_on, press
from tests.leaderboard.process import served
from tests.support.browser import DESKTOP, BrowserWallet


async def click_until_the_end(page):
    await expect(page.locator(".playing")).to_be_visible()
    while await page.locator(".playing").count():
        try:
            await page.locator(".arena .tile.open").first.tap(force=True, timeout=1000)
        except PageTimeout:
            continue
        await page.wait_for_timeout(1500)


async def test_a_round_is_played_posted_found_and_watched_and_a_friend_meets_the_same_bot(
    tmp_path, browser, clock
):
    with served(tmp_path) as leaderboard:
        wallet = BrowserWallet()
        page = await browser.open(
            leaderboard.url, wallet=wallet, permissions=["clipboard-read", "clipboard-write"]
        )
        await wallet.connect(page)

        await page.get_by_role("link", name="Profile").click()
        await press(page, "Make a card")
        await page.get_by_label("Tag").fill("amber")
        await page.get_by_label("Motto").fill("Corners first")
        await press(page, "Sign and save")

        await page.get_by_role("link", name="Rooms").click()
        await page.get_by_label("Title").fill("Friday duel")
        await press(page, "Make room")
        await press(page, "Share link")
        await expect(page.get_by_text("Link copied")).to_be_visible()
        link = await page.evaluate("navigator.clipboard.readText()")

        await press(page, "Play ranked")
        await click_until_the_end(page)
        final_board = await board_on(page)
        score = final_board.count("B")
        await press(page, "Sign and post")
        await expect(page.locator(".notice.good")).to_contain_text(f"Verified: {score} tile")
        assert wallet.signed[-1].startswith(f"Post score {score} in noku/1 to site-")

        await page.get_by_role("link", name="See the board").click()
        row = page.locator(".ranking a")
        await expect(row.locator(".points")).to_contain_text(f"{score} tile")
        await expect(row).to_contain_text("amber")
        await expect(row).to_contain_text("Corners first")
        await expect(row).not_to_contain_text("guest")

        await row.click()
        await expect(page.get_by_role("timer")).not_to_contain_text("0:45")
        await page.get_by_label("Time").fill("440")
        await press(page, "Play")
        await expect(page.get_by_role("timer")).to_contain_text("0:00")
        assert await board_on(page) == final_board

        with urllib.request.urlopen(
            "?room=".join(page.url.replace("#/replay", "api/noku/entries").rsplit("/", 1))
        ) as answer:
            entry = json.load(answer)
        assert entry["moves"] and entry["outcome"]["board"] == final_board

        friend = await browser.open(link, device=DESKTOP, frozen=True)
        await expect(friend.get_by_role("heading", name="Friday duel")).to_be_visible()
        same = await FrozenRound(friend, clock).start("Practice")
        await same.flip(entry["moves"])
        await same.run_to(NOKU.clock_ms)
        assert await board_on(friend) == final_board
