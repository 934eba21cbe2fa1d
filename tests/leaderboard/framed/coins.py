"""A small game on a plain canvas, and a player at the site's page around it."""

import json
import re
import shutil
import time
from pathlib import Path

from playwright.async_api import expect

from leaderboard.solo.timing import COUNTDOWN_MS
from tests.leaderboard.noku_page import press
from tests.support.browser import PHONE, BrowserWallet
from tests.support.wallets import Wallet

ROUTES = "/api/games/coins/1"
# Playwright's own clock would stand in for the frame's too, where the recorder needs the real one.
JUMPING_CLOCK = """
    window.aheadMs = 0;
    for (const clock of window === top ? [Date, performance] : []) {
      const now = clock.now.bind(clock);
      clock.now = () => now() + aheadMs;
    }
"""


def write_coins(games, **manifest):
    folder = games / "coins"
    shutil.copytree(Path(__file__).with_name("coins-page"), folder / "page")
    fields = {"name": "coins/1", "title": "Coins", "replay": "page", "screen": [640, 400]}
    (folder / "game.json").write_text(json.dumps(fields | manifest))
    return folder


class FlowingClock:
    """A frame needs time to pass by itself. A test may move it on too."""

    def __init__(self):
        self._ahead_ms = 0

    def __call__(self):
        return int(time.time() * 1000) + self._ahead_ms

    def advance(self, ms):
        self._ahead_ms += ms


class Player:
    def __init__(self, site, page):
        self.site, self.page = site, page
        self.frame = page.locator("iframe:not(.unseen)")
        self.output = self.frame.content_frame.locator("output")
        self.mode = page.locator(".mode")

    @classmethod
    async def arrive(cls, site, browser, query="", *, name="ann", device=PHONE, script=""):
        async def prepare(context):
            await context.add_init_script(JUMPING_CLOCK + script)

        wallet = BrowserWallet()
        wallet.key = Wallet(name).key
        page = await browser.open(
            f"{site.url}/games/coins/1/{query}", wallet=wallet, device=device, prepare=prepare
        )
        await wallet.connect(page)
        return cls(site, page)

    async def wait(self, ms):
        """As a device that sleeps: the frame hears of it only from the page around it."""
        self.site.clock.advance(ms)
        await self.page.evaluate("(ms) => (window.aheadMs += ms)", ms)

    async def start(self, button="Play ranked"):
        await press(self.page, button)
        await expect(self.page.locator(".cover")).to_have_text(re.compile(r"^\d$"))
        await self.wait(COUNTDOWN_MS - 500)
        await self.sees("visit 1, 0 points")

    async def sees(self, text):
        await expect(self.output).to_contain_text(text)
        await expect(self.page.locator(".cover")).to_be_empty()

    async def tap_the_coin(self):
        await self.frame.scroll_into_view_if_needed()
        box = await self.frame.bounding_box()
        await self.page.touchscreen.tap(box["x"] + box["width"] * 0.75, box["y"] + box["height"] * 0.75)

    async def score(self, points):
        """One more, by a key. It waits until the page around the game has heard of it."""
        await self.page.keyboard.press("ArrowRight")
        await expect(self.page.locator(".figures")).to_have_text(re.compile(f"^{points} point"))

    async def post(self, words):
        await press(self.page, "Sign and post")
        await expect(self.page.get_by_text(words)).to_be_visible()
