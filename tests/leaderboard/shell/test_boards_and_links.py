"""What the shared board, loader and router do on Noku's screens when things go wrong."""

import re

import pytest
from playwright.async_api import expect

from rules.noku.room import make_room
from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import posted, signed_card
from tests.support.browser import PHONE, BrowserWallet
from tests.support.screens import check_screen

pytestmark = pytest.mark.slow

WIDE_ROOM = make_room("easy", 7, "W" * 32).code
SMALL = PHONE | {"viewport": {"width": 320, "height": 568}}
BENT = [
    "#/replay/ab12.",
    "#/replay/ab12).",
    "#/Replay/ab12/",
    "#replay/ab12!?",
    "#!/replay//ab12",
    "#%2Freplay%2Fab12",
    "#%252Freplay%252Fab12",
    "#/replay/ab12?utm_source=chat&fbclid=x",
    "#/replay/ab12%20and%20see",
    "#/replay/ab12%E3%80%82",
    "#/replay/ab12%E2%80",
    "#/replay/ab12%22%3E",
    "#/replay/ab12](http://site/#/replay/ab12)",
]


async def test_a_board_keeps_its_place_refreshes_and_claims_only_what_it_knows(site, browser):
    ticket_ids = [(await posted(site, number, moves=[], room=WIDE_ROOM))["ticket_id"] for number in range(12)]
    await site.post("/api/cards", **await signed_card(site, 10, "W" * 16, motto="W" * 59))
    wallet = BrowserWallet()
    page = await browser.open(f"{site.url}/#/room/{WIDE_ROOM}", wallet=wallet, device=SMALL, frozen=True)
    ranks, alert = page.locator(".rank"), page.get_by_role("alert").filter(visible=True)
    await wallet.connect(page)
    await press(page, "Next page")
    await expect(ranks).to_have_text(["11", "12"])
    await check_screen(page)

    row = page.locator("[data-rank='11'] a")
    await row.scroll_into_view_if_needed()
    await row.evaluate("(row) => row.addEventListener('click', () => (window.top_was = scrollY))")
    await page.context.set_offline(True)
    await row.click()
    await expect(alert).to_contain_text("cannot be reached")
    await expect(page.get_by_text("No replay")).to_have_count(0)
    await page.context.set_offline(False)
    await press(page, "Try again")
    await press(page, "Pause")
    await check_screen(page)
    await page.go_back()
    await expect(row).to_be_focused()
    await expect(page.locator("html")).to_have_js_property("scrollTop", await page.evaluate("top_was"))
    assert await page.evaluate("top_was") > 0

    await posted(site, "late", moves=[], room=WIDE_ROOM)
    await page.clock.run_for(5000)
    await expect(ranks).to_have_text(["11", "12", "13"])
    await expect(row).to_be_focused()
    for ticket_id in ticket_ids[:3]:
        site.review("hide", ticket_id)
    await page.clock.run_for(5000)
    await expect(page.get_by_text("past the end")).to_contain_text("10 in all")
    await press(page, "Go to the last page")
    await expect(ranks).to_have_count(10)

    await page.context.set_offline(True)
    await page.clock.run_for(5000)
    await expect(alert).to_contain_text("may be out of date")
    await press(page, "Around me")
    await expect(alert).to_have_text(re.compile("^The leaderboard cannot be reached"))
    await expect(page.locator(".toast")).to_have_count(0)
    await page.context.set_offline(False)
    await expect(alert).to_have_count(0)
    await press(page, "Around me")
    await expect(page.locator(".toast")).to_contain_text("no score on this board")

    for screen, text in {
        "rooms": "Your recent rooms",
        "boards/easy/week": "No scores yet",
        f"replay/{ticket_ids[0]}": "No replay here",
        f"Replay/{ticket_ids[5]}).": "Verified",
    }.items():
        await page.goto(f"{site.url}/#/{screen}")
        await expect(page.locator("main")).to_contain_text(text)
        await check_screen(page)
    assert page.url == f"{site.url}/#/replay/{ticket_ids[5]}"

    read = "async (links) => links.map((await import('/static/ui/links.js')).pathOf)"
    assert await page.evaluate(read, BENT) == ["replay/ab12"] * len(BENT)
    whole = ["", "room/N1.DN.0.Ab-_.avz", "boards/2026-W52/size=small,level=hard", "player/user:kim(2)."]
    assert await page.evaluate(read, [f"#/{path}" for path in whole]) == whole
