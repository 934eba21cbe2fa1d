"""What a person does on the Beads page."""

import json

from playwright.async_api import expect


def button(page, name):
    return page.get_by_role("button", name=name)


def link(page, name):
    return page.get_by_role("link", name=name)


def point(page, number):
    return page.locator(f'[data-point="{number}"]')


async def tap(page, *points):
    for number in points:
        await point(page, number).tap()


async def make_move(page, path):
    await expect(page.locator(".prompt")).to_have_text("Your move. Tap a bead.")
    await tap(page, *path)
    if await button(page, "Stop here").count():
        await button(page, "Stop here").tap()


async def wake(page):
    """As when a phone comes back: the page asks the host for the time."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


async def take_over(browser, game, seat, wallet=None, **options):
    return await sit_down(browser, game, seat, "/beads", wallet=wallet, **options)


async def sit_down(browser, game, seat, page_path, **options):
    """Open the match in a page that has a seat's pass, stored as version 1 has it."""
    stored = {"wallet": game.wallets[seat].address, "key": game.passes[seat], "renewAt": 0}
    entry = {"name": "beads-pass", "value": json.dumps({"version": 1, "value": stored})}
    storage = {"origins": [{"origin": game.site.url, "localStorage": [entry]}]}
    url = f"{game.site.url}{page_path}#/match/{game.id}"
    return await browser.open(url, storage_state=storage, **options)


async def get_ready(*pages):
    for page in pages:
        await button(page, "I'm ready").tap()
